#include "project_copy.hpp"

#include "core/support/installation.hpp"
#include "core/support/process/building.hpp"
#include "core/support/terminal.hpp"

namespace friends4::props {

namespace fs = std::filesystem;

ProjectCopy::ProjectCopy(const fs::path& root) {
  for (const char* part : {"CMakeLists.txt", "CMakePresets.json", "README.md", "cmake", "core",
                           "props", "fuzz", "bench"})
    fs::copy(root / part, copy_ / part, fs::copy_options::recursive);
  support::require_program({"clang++"}, "clang libclang-rt-dev");
  support::note("Building a copy, and checking it as it is");
  for (const char* preset : {"mutant", "fuzz"})
    support::output_of(in_copy({"cmake", "--preset", preset}));
  const CheckResult result = run_checks();
  if (!result.compiles) throw std::runtime_error("without any mutant, the build fails");
  if (!result.failed_check.empty())
    throw std::runtime_error("without any mutant, this fails: " + result.failed_check);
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

ProjectCopy::Check ProjectCopy::fuzzing(const std::string& target) {
  return {"fuzzer",
          "fuzz",
          {"fuzz-" + target, "-seed=1", "-entropic=0", "-runs=10000", "corpus",
           "fuzz/corpus/" + target}};
}

CheckResult ProjectCopy::run_checks() {
  for (Check& check : checks_) {
    const std::string& target = check.command[0];
    const support::Command build =
        in_copy({"cmake", "--build", "build/" + check.preset, "--target", target});
    if (!support::run_build(build, "building " + target).succeeded()) return {.compiles = false};
    if (!passes(check)) return {.failed_check = check.name};
  }
  return {};
}

bool ProjectCopy::passes(Check& check) {
  // What a fuzzer grew on one mutant must not help it with the next.
  fs::remove_all(copy_ / "corpus");
  fs::create_directory(copy_ / "corpus");
  std::vector<std::string> command = check.command;
  command[0] = copy_ / "build" / check.preset / "bin" / command[0];

  // A check that takes so much longer than it did without a mutant has met an endless loop.
  const support::Seconds limit =
      check.usual_time ? 4 * *check.usual_time + std::chrono::seconds(3) : support::tool_timeout;
  const auto start = support::Clock::now();
  const bool passed = support::run(in_copy(command), limit).succeeded();
  if (!check.usual_time) check.usual_time = support::Clock::now() - start;
  return passed;
}

support::Command ProjectCopy::in_copy(std::vector<std::string> arguments) const {
  return {.arguments = std::move(arguments),
          .environment = {{"ASAN_OPTIONS", "symbolize=0"}, {"TMPDIR", copy_.path()}},
          .directory = copy_.path(),
          .memory_limit = std::size_t{4} << 30};
}

}  // namespace friends4::props
