#include "project_copy.hpp"

#include "core/support/files.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;

class ProjectCopy {
 public:
  /// Builds each check's program with no mutant, and saves and times it for `run_unless_it_hangs`.
  explicit ProjectCopy(const fs::path& root) {
    for (const char* part : {"CMakeLists.txt", "CMakePresets.json", "README.md", "cmake", "core",
                             "props", "fuzz", "bench"})
      fs::copy(root / part, copy_ / part, fs::copy_options::recursive);
    support::require_program({"clang++"}, "clang libclang-rt-dev");
    support::note("Building a copy, and checking it as it is");
    for (const char* preset : {"mutant", "fuzz"})
      support::output_of(in_copy({"cmake", "--preset", preset, kernel_macros_option(preset)}));
    for (Check& check : checks_) {
      if (!build_succeeds(check.preset, check.target))
        throw std::runtime_error("without any mutant, the build fails");
      const fs::path build = copy_ / "build" / check.preset;
      fs::create_directory(build / "original");
      fs::copy(build / "bin" / check.target, build / "original");
      const auto start = support::Clock::now();
      if (!support::run(prepare_command(check, "original")).succeeded())
        throw std::runtime_error("without any mutant, this fails: " + check.name);
      check.usual_time = support::Clock::now() - start;
    }
    original_code_ = library_object_code();
  }

  Effect build_and_check(Mutant& mutant) {
    const fs::path file = copy_ / mutant.file;
    const std::string original = support::read_file(file);
    support::write_file(
        file, std::string(original).replace(mutant.start, mutant.before.size(), mutant.after));
    const Effect effect = check_until_killed(mutant);
    support::write_file(file, original);
    return effect;
  }

 private:
  struct Check {
    std::string name;
    std::string preset;
    std::string target;
    std::vector<std::string> arguments;
    support::Seconds usual_time = {};
  };

  static Check fuzzer_check(const std::string& target, const std::string& runs) {
    const std::string seeds = "../../../fuzz/corpus/" + target;  // From build/fuzz/bin.
    const std::vector<std::string> flags{"-seed=1", "-entropic=0", "-runs=" + runs, "corpus",
                                         seeds};
    return {.name = "fuzzer", .preset = "fuzz", .target = "fuzz-" + target, .arguments = flags};
  }

  static void throw_if_machine_failed(const support::Exit& exit) {
    if (const std::optional<std::string> fault = support::resource_failure_of(exit))
      throw std::runtime_error("the mutants cannot go on: " + *fault);
  }

  Effect check_until_killed(Mutant& mutant) {
    if (!build_succeeds("mutant", "friends4_core")) return Effect::does_not_compile;
    if (library_object_code() == original_code_) return Effect::same_code;
    for (const Check& check : checks_) {
      if (!build_succeeds(check.preset, check.target)) return Effect::does_not_compile;
      const std::optional<support::Exit> exit = run_unless_it_hangs(
          prepare_command(check, "bin"), prepare_command(check, "original"), check.usual_time);
      if (exit && exit->succeeded()) continue;
      // Running out of memory can be the mutant's fault, but a full disk is the machine's.
      if (exit && (exit->out + exit->err).find("No space left") != std::string::npos)
        throw_if_machine_failed(*exit);
      mutant.killed_by = check.name;
      break;
    }
    return Effect::changes_code;
  }

  bool build_succeeds(const std::string& preset, const std::string& target) {
    const support::Exit exit = support::run_build(
        in_copy({"cmake", "--build", "build/" + preset, "--target", target}), "building " + target);
    if (!exit.succeeded()) throw_if_machine_failed(exit);
    return exit.succeeded();
  }

  /// Returns the command that runs a check from `folder`: "bin" for the mutant, or "original". It
  /// empties the corpus there, so that what a fuzzer found on one mutant does not help on the next.
  support::Command prepare_command(const Check& check, const char* folder) {
    support::Command command = in_copy(check.arguments);
    command.directory = copy_ / "build" / check.preset / folder;
    command.arguments.insert(command.arguments.begin(), command.directory / check.target);
    fs::remove_all(command.directory / "corpus");
    fs::create_directory(command.directory / "corpus");
    return command;
  }

  [[nodiscard]] support::Command in_copy(std::vector<std::string> arguments) const {
    return {.arguments = std::move(arguments),
            .environment = {{"ASAN_OPTIONS", "symbolize=0"}, {"TMPDIR", copy_.path()}},
            .directory = copy_.path(),
            .memory_limit = std::size_t{4} << 30};
  }

  [[nodiscard]] std::string library_object_code() const {
    return support::output_of(in_copy({"ar", "p", "build/mutant/core/libfriends4.a"}));
  }

  support::ScratchFolder copy_;
  // The fuzzers come last because they take long to build.
  std::vector<Check> checks_{
      {"properties", "mutant", "friends4-props", {"--cases", "300", "--small-cells", "8"}},
      {"unit tests", "mutant", "library-tests", {"--gtest_fail_fast"}},
      fuzzer_check("solve", "10000"),
      fuzzer_check("batches", "300"),
      fuzzer_check("parse", "3000")};
  std::string original_code_;
};

}  // namespace

MutantTrial prepare_mutant_trials(const fs::path& root) {
  return std::bind_front(&ProjectCopy::build_and_check, std::make_shared<ProjectCopy>(root));
}

}  // namespace friends4::props
