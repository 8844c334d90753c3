#include <fmt/format.h>

#include <random>

#include "core/support/json_file.hpp"
#include "core/support/process/process.hpp"
#include "core/support/shard.hpp"
#include "core/support/terminal.hpp"
#include "mutants.hpp"
#include "props/checkout.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

std::vector<Mutant> all_mutants(const fs::path& root, const Arguments& names) {
  std::vector<fs::path> files;
  for (const std::string& place : names.empty() ? Arguments{root / "core/src"} : names) {
    if (!fs::is_directory(place)) files.emplace_back(place);
    if (fs::is_directory(place))
      files.insert(files.end(), fs::recursive_directory_iterator(place), {});
  }
  std::ranges::sort(files);
  std::vector<Mutant> mutants;
  for (const fs::path& file : files) {
    if (fs::is_directory(file)) continue;
    const std::string text = support::read_file(file);
    const std::string name = fs::relative(file, root);
    if (!name.starts_with("core/src/"))
      throw std::invalid_argument(name + " is not in core/src, the library");
    std::ranges::move(mutants_of(name, text), std::back_inserter(mutants));
  }
  return mutants;
}

// Not std::shuffle, whose order differs between libraries.
void shuffle(std::vector<Mutant>& mutants, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t count = mutants.size(); count > 1; --count)
    std::swap(mutants[count - 1], mutants[random() % count]);
}

struct CheckResult {
  bool compiles = true;
  std::string failed_check = {};  ///< The first, or empty if all pass.
};

/// A copy of the project, in which one mutant at a time is built and checked.
class ProjectCopy {
 public:
  /// Throws unless the checks pass without any mutant.
  explicit ProjectCopy(const fs::path& root) {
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

  CheckResult check_with(const Mutant& mutant) {
    const fs::path file = copy_ / mutant.file;
    const std::string original = support::read_file(file);
    std::string mutated = original;
    mutated.replace(mutant.start, mutant.before.size(), mutant.after);
    support::write_file(file, mutated);
    CheckResult result = run_checks();
    support::write_file(file, original);
    return result;
  }

 private:
  struct Check {
    std::string name;
    std::string preset;
    std::vector<std::string> command;  // Starts with the name of a CMake target.
    std::optional<support::Seconds> usual_time = {};
  };

  static Check fuzzing(const std::string& target) {
    return {"fuzzer",
            "fuzz",
            {"fuzz-" + target, "-seed=1", "-entropic=0", "-runs=10000", "corpus",
             "fuzz/corpus/" + target}};
  }

  CheckResult run_checks() {
    for (Check& check : checks_) {
      const std::string& target = check.command[0];
      const support::Command build =
          in_copy({"cmake", "--build", "build/" + check.preset, "--target", target});
      if (!support::run_build(build, "building " + target).succeeded()) return {.compiles = false};
      if (!passes(check)) return {.failed_check = check.name};
    }
    return {};
  }

  bool passes(Check& check) {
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

  [[nodiscard]] support::Command in_copy(std::vector<std::string> arguments) const {
    return {.arguments = std::move(arguments),
            .environment = {{"ASAN_OPTIONS", "symbolize=0"}, {"TMPDIR", copy_.path()}},
            .directory = copy_.path(),
            .memory_limit = std::size_t{4} << 30};
  }

  support::ScratchFolder copy_;
  // The unit tests come before the fuzzers only because those take long to build.
  std::vector<Check> checks_{
      {"properties", "mutant", {"friends4-props", "--cases", "300", "--small-cells", "8"}},
      {"unit tests", "mutant", {"library-tests", "--gtest_fail_fast"}},
      fuzzing("solve"),
      fuzzing("parse")};
};

struct Score {
  int killed = 0;
  int tried = 0;
};

void report(const std::vector<Mutant>& mutants, const MutationOptions& options) {
  const std::string all_files = "in all";
  std::map<std::string, Score> scores;
  std::string survivors;
  support::Json rows = support::Json::array();
  for (const Mutant& mutant : mutants) {
    const bool killed = !mutant.killed_by.empty();
    for (const std::string& name : {mutant.file, all_files}) {
      scores[name].killed += killed ? 1 : 0;
      ++scores[name].tried;
    }
    const std::string change = fmt::format("-{}\n+{}\n", mutant.before, mutant.after);
    if (!killed)
      survivors += fmt::format("--- a/{0}\n+++ b/{0}\n@@ -{1} +{1} @@\n{2}", mutant.file,
                               mutant.line, change);
    rows.push_back({{"file", mutant.file},
                    {"line", mutant.line},
                    {"change", change},
                    {"killed_by", killed ? support::Json(mutant.killed_by) : support::Json()}});
  }
  support::Table table({"file", ">killed", ">of", ">score"});
  for (const auto& [file, score] : scores)
    table.add({file, std::to_string(score.killed), std::to_string(score.tried),
               fmt::format("{:.0f}%", 100.0 * score.killed / score.tried)});
  support::Document document;
  document.title = "Mutants";
  document.quote(survivors);
  document.add(table);
  const Score total = scores[all_files];
  options.outputs.publish(
      "props mutate", document,
      {{"killed", total.killed}, {"survived", total.tried - total.killed}, {"mutants", rows}});
}

}  // namespace

int mutate_command(const MutationOptions& options) {
  options.outputs.claim(options.files);
  const support::Shard shard = support::parse_shard(options.shard);
  const fs::path root = checkout("mutating the library");
  std::vector<Mutant> mutants = all_mutants(root, options.files);
  shuffle(mutants, options.seed);

  ProjectCopy copy(root);
  const std::size_t wanted = shard.share_of(options.sample != 0 ? options.sample : mutants.size());
  std::vector<Mutant> tried;
  for (std::size_t index = 0; index < mutants.size() && tried.size() < wanted; ++index) {
    if (!shard.has(index)) continue;
    Mutant& mutant = mutants[index];
    const CheckResult result = copy.check_with(mutant);
    if (!result.compiles) continue;
    mutant.killed_by = result.failed_check;
    tried.push_back(mutant);
    const std::string fate = mutant.killed_by.empty() ? "survived as" + mutant.after
                                                      : "killed by the " + mutant.killed_by;
    support::note(
        fmt::format("{} of {}, {}:{}: {}", tried.size(), wanted, mutant.file, mutant.line, fate));
  }
  report(tried, options);
  return support::exit_ok;
}

}  // namespace friends4::props
