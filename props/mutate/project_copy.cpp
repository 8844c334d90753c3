#include "project_copy.hpp"

#include "core/support/terminal.hpp"
#include "props/checkout.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;

void require_sound_machine(const support::Exit& exit) {
  if (const std::optional<std::string> fault = support::machines_fault(exit))
    throw std::runtime_error("the mutants cannot go on: " + *fault);
}

}  // namespace

// The unit tests come before the fuzzers only because those take long to build.
std::vector<ProjectCopy::Check> ProjectCopy::all_checks() {
  const auto fuzzing = [](const std::string& target, const std::string& runs) {
    return Check{
        "fuzzer",
        "fuzz",
        "fuzz-" + target,
        {"-seed=1", "-entropic=0", "-runs=" + runs, "corpus", "../../../fuzz/corpus/" + target}};
  };
  return {{"properties", "mutant", "friends4-props", {"--cases", "300", "--small-cells", "8"}},
          {"unit tests", "mutant", "library-tests", {"--gtest_fail_fast"}},
          fuzzing("solve", "10000"),
          fuzzing("batches", "300"),
          fuzzing("parse", "3000")};
}

ProjectCopy::ProjectCopy(const fs::path& root) {
  for (const char* part : {"CMakeLists.txt", "CMakePresets.json", "README.md", "cmake", "core",
                           "props", "fuzz", "bench"})
    fs::copy(root / part, copy_ / part, fs::copy_options::recursive);
  support::require_program({"clang++"}, "clang libclang-rt-dev");
  support::note("Building a copy, and checking it as it is");
  for (const char* preset : {"mutant", "fuzz"})
    support::output_of(in_copy({"cmake", "--preset", preset, builds_option(preset)}));
  for (Check& check : checks_) {
    if (!builds(check.preset, check.target))
      throw std::runtime_error("without any mutant, the build fails");
    const fs::path originals = programs_of(check).replace_filename("original");
    fs::create_directory(originals);
    fs::copy(programs_of(check) / check.target, originals);
    const auto start = support::Clock::now();
    if (!support::run(command_of(check, originals)).succeeded())
      throw std::runtime_error("without any mutant, this fails: " + check.name);
    check.usual_time = support::Clock::now() - start;
  }
  original_code_ = library_code();
}

CheckResult ProjectCopy::check_with(const Mutant& mutant) {
  const fs::path file = copy_ / mutant.file;
  const std::string original = support::read_file(file);
  std::string mutated = original;
  mutated.replace(mutant.start, mutant.before.size(), mutant.after);
  support::write_file(file, mutated);
  CheckResult result = run_checks();
  support::write_file(file, original);
  return result;
}

CheckResult ProjectCopy::run_checks() {
  if (!builds("mutant", "friends4_core")) return {CheckResult::Code::broken};
  if (library_code() == original_code_) return {CheckResult::Code::unchanged};
  for (const Check& check : checks_) {
    if (!builds(check.preset, check.target)) return {CheckResult::Code::broken};
    const std::optional<support::Exit> exit = run_unless_it_hangs(
        command_of(check, programs_of(check)),
        command_of(check, programs_of(check).replace_filename("original")), check.usual_time);
    if (exit && exit->succeeded()) continue;
    // A mutant may well use up its own memory, but none fills the disk.
    if (exit && (exit->out + exit->err).find("No space left") != std::string::npos)
      require_sound_machine(*exit);
    return {.failed_check = check.name};
  }
  return {};
}

bool ProjectCopy::builds(const std::string& preset, const std::string& target) {
  const support::Exit exit = support::run_build(
      in_copy({"cmake", "--build", "build/" + preset, "--target", target}), "building " + target);
  if (!exit.succeeded()) require_sound_machine(exit);
  return exit.succeeded();
}

// It runs in the folder of its program. What a fuzzer grew on one mutant must not help it with the
// next.
support::Command ProjectCopy::command_of(const Check& check, const fs::path& folder) {
  fs::remove_all(folder / "corpus");
  fs::create_directory(folder / "corpus");
  support::Command command = in_copy(check.arguments);
  command.arguments.insert(command.arguments.begin(), folder / check.target);
  command.directory = folder;
  return command;
}

support::Command ProjectCopy::in_copy(std::vector<std::string> arguments) const {
  return {.arguments = std::move(arguments),
          .environment = {{"ASAN_OPTIONS", "symbolize=0"}, {"TMPDIR", copy_.path()}},
          .directory = copy_.path(),
          .memory_limit = std::size_t{4} << 30};
}

fs::path ProjectCopy::programs_of(const Check& check) const {
  return copy_ / "build" / check.preset / "bin";
}

std::string ProjectCopy::library_code() const {
  return support::output_of(in_copy({"ar", "p", "build/mutant/core/libfriends4.a"}));
}

}  // namespace friends4::props
