#include "oss_fuzz.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <set>

#include "core/project/build.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"

namespace friends4::fuzz {
namespace {

// Applies a target's NAME.options, an INI file of flags for libFuzzer and options for sanitizers.
void apply_options_file(const fs::path& file, Fuzzer& fuzzer) {
  std::string section;
  for (std::string& line : support::split(support::read_file(file))) {
    std::erase_if(line, [](unsigned char c) { return std::isspace(c) != 0; });
    if (line.starts_with('[')) section = line;
    const std::size_t sign = line.find_first_of("=:");
    if (sign == std::string::npos || line.starts_with('#') || line.starts_with(';')) continue;
    const std::string key = line.substr(0, sign);
    std::string value = line.substr(sign + 1);
    if (key == "dict") value = file.parent_path() / value;
    const std::string setting = fmt::format("{}={}", key, value);
    if (section == "[libfuzzer]") fuzzer.flags.push_back('-' + setting);
    if (section == "[asan]") fuzzer.base_command.environment["ASAN_OPTIONS"] += ':' + setting;
    if (section == "[ubsan]") fuzzer.base_command.environment["UBSAN_OPTIONS"] += ':' + setting;
  }
}

Fuzzer fuzzer_from_program(const fs::path& program) {
  const support::Command command{.arguments = {program}};
  Fuzzer fuzzer{.name = program.filename(), .base_command = command};
  const auto beside = [&](const char* ending) { return fs::path(program) += ending; };
  if (fs::exists(beside(".dict"))) fuzzer.flags.push_back("-dict=" + beside(".dict").string());
  if (fs::exists(beside(".options"))) apply_options_file(beside(".options"), fuzzer);
  if (fs::exists(beside("_seed_corpus"))) fuzzer.seeds.push_back(beside("_seed_corpus"));
  if (const fs::path archive = beside("_seed_corpus.zip"); fs::exists(archive)) {
    const auto unpacked = std::make_shared<support::ScratchFolder>();
    support::output_of(
        {{support::require_program({"unzip"}, "unzip"), "-qo", archive, "-d", unpacked->path()}});
    fuzzer.seeds.push_back(unpacked->path());
    fuzzer.temporary_folders.push_back(unpacked);
  }
  return fuzzer;
}

bool is_libfuzzer(const fs::path& file) {
  if (!fs::is_regular_file(file) || access(file.c_str(), X_OK) != 0) return false;
  const int first_byte = support::open_file(file).get();
  // A wrapper script names the entry point in a comment. An ELF file has libFuzzer's flags in it.
  if (first_byte == '#') return file_contains_any(file, {"LLVMFuzzerTestOneInput"});
  return first_byte == 0x7F && file_contains_any(file, {"max_total_time"});
}

std::vector<Fuzzer> fuzzers_in(const fs::path& folder) {
  if (!is_directory(folder)) throw std::invalid_argument(folder.string() + ": no such folder");
  std::vector<Fuzzer> fuzzers;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(absolute(folder)), {})) {
    if (is_libfuzzer(file)) fuzzers.push_back(fuzzer_from_program(file));
  }
  if (!fuzzers.empty()) return fuzzers;
  throw BuildFailed("there is no libFuzzer executable in " +
                    (folder.filename() == "OUT" ? "$OUT" : folder.string()));
}

// Throws if the fuzzer has no sanitizer, or has a source that was compiled without our flags.
void require_instrumentation(const Fuzzer& fuzzer, const Checkout& checkout) {
  if (support::open_file(fuzzer.program()).get() == '#') return;  // A script cannot be checked.
  const auto throw_because = [&](const std::string& what) {
    throw BuildFailed(fmt::format(
        "in {}, the target {} {}, so fuzzing would miss its faults. Compile and link all with "
        "$CC $CFLAGS or $CXX $CXXFLAGS; -fno-sanitize=all exempts a file",
        checkout.label(), fuzzer.name, what));
  };
  if (!file_contains_any(fuzzer.program(), {"__asan_init", "__msan_init", "__tsan_init"}))
    throw_because("has no sanitizer");
  // Our compiler wrapper lists uninstrumented sources. A program has the names of those it links.
  std::ifstream uninstrumented(checkout.folder() / "not-instrumented");
  for (std::string source; std::getline(uninstrumented, source);) {
    if (file_contains_any(fuzzer.program(), {source}))
      throw_because("has " + source + " without instrumentation");
  }
}

// Runs the project's build in its working tree, so that it can be incremental.
std::vector<Fuzzer> build_in_place(const Project& project, Environment variables) {
  const auto scratch = std::make_shared<support::ScratchFolder>();
  for (const char* name : {"OUT", "WORK"}) variables[name] = *scratch / name;
  for (const char* name : {"OUT", "WORK"}) fs::create_directory(variables[name]);
  variables["SRC"] = project.repository.parent_path();
  const support::Exit exit = support::run_build(
      {{"bash", "-c", project.build}, variables, project.repository}, "building the fuzzers");
  if (!exit.succeeded())
    throw BuildFailed("the fuzzers do not build:\n" + describe_failed_build(exit, {}));
  std::vector<Fuzzer> fuzzers = fuzzers_in(variables["OUT"]);
  for (Fuzzer& each : fuzzers) each.temporary_folders.push_back(scratch);
  return fuzzers;
}

}  // namespace

Environment compiler_variables(const Workspace& workspace) {
  support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const std::string flags = fmt::format(
      "-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION "
      "-fsanitize=fuzzer-no-link {}",
      workspace.for_coverage ? "-fprofile-instr-generate -fcoverage-mapping"
                             : "-fsanitize=address,undefined -fno-sanitize-recover=all");
  return {{"CC", "clang"},
          {"CXX", "clang++"},
          {"CFLAGS", flags},
          {"CXXFLAGS", flags},
          {"LIB_FUZZING_ENGINE", "-fsanitize=fuzzer"},
          {"FUZZING_ENGINE", "libfuzzer"},
          {"SANITIZER", workspace.for_coverage ? "coverage" : "address"},
          {"ASAN_OPTIONS", "detect_leaks=0"}};  // For the tools that a build makes and runs.
}

std::vector<Fuzzer> find_or_build_fuzzers(const Workspace& workspace, const std::string& revision,
                                          const Strings& wanted) {
  if (!workspace.settings.prebuilt.empty()) return fuzzers_in(workspace.settings.prebuilt);
  Environment variables = compiler_variables(workspace);
  variables["FUZZ_TARGETS"] = fmt::format("{}", fmt::join(wanted, " "));
  Project project = workspace.project;
  if (revision == "." && workspace.settings.in_place) return build_in_place(project, variables);

  const auto checkout = std::make_shared<Checkout>(project, revision);
  support::note("Building " + checkout->label());
  for (const char* name : {"SRC", "OUT", "WORK"}) variables[name] = checkout->folder() / name;
  for (const char* name : {"SRC", "OUT", "WORK"}) fs::create_directory(variables[name]);
  fs::create_symlink(checkout->source(), variables["SRC"] / project.repository.filename());
  // CMake's flags for Release would switch assertions off.
  project.cmake_arguments.insert(project.cmake_arguments.begin(),
                                 {"-DCMAKE_C_FLAGS_RELEASE=", "-DCMAKE_CXX_FLAGS_RELEASE="});
  std::vector<Fuzzer> fuzzers;
  for (const fs::path& program : build(project, *checkout, variables).programs) {
    if (!is_libfuzzer(program))
      throw BuildFailed(program.filename().string() + " is not linked with -fsanitize=fuzzer");
    fuzzers.push_back(fuzzer_from_program(program));
  }
  if (fuzzers.empty()) fuzzers = fuzzers_in(variables["OUT"]);  // From a --build command.
  for (Fuzzer& each : fuzzers) {
    if (!workspace.for_coverage) require_instrumentation(each, *checkout);
    each.base_command.directory = fs::path(each.program()).parent_path();
    each.base_command.open_folder = checkout->folder();  // So that `source_root` resolves.
    each.source_root = common_folder_name / "source";
    each.temporary_folders.push_back(checkout);
  }
  return fuzzers;
}

bool file_contains_any(const fs::path& file, const Strings& texts) {
  support::Command search{{"grep", "-qF", file}, {{"LC_ALL", "C"}}};
  for (const std::string& text : texts) search.arguments.push_back("--regexp=" + text);
  return support::run(search).succeeded();
}

}  // namespace friends4::fuzz
