#include <fmt/format.h>

#include <random>

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/process/process.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"
#include "mutants.hpp"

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

/// A copy of the project, in which one mutant at a time is built and checked.
class Laboratory {
 public:
  explicit Laboratory(const fs::path& root) {
    for (const char* part :
         {"CMakeLists.txt", "CMakePresets.json", "README.md", "core", "props", "fuzz", "bench"})
      fs::copy(root / part, copy_ / part, fs::copy_options::recursive);
    support::require_program({"clang++"}, "clang libclang-rt-dev");
    support::note("Building a copy, and checking it as it is");
    for (const char* preset : {"mutant", "fuzz"})
      support::output_of({{"cmake", "--preset", preset}, {}, copy_.path()});
    if (const std::optional<std::string> failed = first_check_to_fail(); failed != "")
      throw std::runtime_error("without any mutant, this fails: " + failed.value_or("the build"));
  }

  /// What killed it, or "". Nothing if it does not compile.
  std::optional<std::string> try_out(const Mutant& mutant) {
    const std::string original = support::read_file(copy_ / mutant.file);
    support::write_file(copy_ / mutant.file, std::string(original).replace(
                                                 mutant.start, mutant.before.size(), mutant.after));
    std::optional<std::string> killer = first_check_to_fail();
    support::write_file(copy_ / mutant.file, original);
    return killer;
  }

 private:
  struct Check {
    std::string name;
    std::string preset;
    Arguments command;
    support::Seconds limit = support::tool_timeout;
  };

  static Check fuzzing(const std::string& target) {
    return {"fuzzer",
            "fuzz",
            {"fuzz-" + target, "-seed=1", "-entropic=0", "-runs=10000", "corpus",
             "fuzz/corpus/" + target}};
  }

  bool passes(const Arguments& arguments, support::Seconds limit = support::tool_timeout) {
    const std::map<std::string, std::string> environment{{"ASAN_OPTIONS", "symbolize=0"},
                                                         {"TMPDIR", copy_.path()}};
    return support::run({arguments, environment, copy_.path(), {}, std::size_t{4} << 30}, limit)
        .succeeded();
  }

  std::optional<std::string> first_check_to_fail() {
    for (Check& check : checks_) {
      const fs::path folder = copy_ / "build" / check.preset;
      Arguments command = check.command;
      if (!passes({"cmake", "--build", folder, "--target", command[0]})) return std::nullopt;
      command[0] = folder / "bin" / command[0];
      fs::remove_all(copy_ / "corpus");
      fs::create_directory(copy_ / "corpus");
      const auto start = support::Clock::now();
      if (!passes(command, check.limit)) return check.name;
      // A check that takes so much longer than it did without a mutant has met an endless loop.
      if (check.limit == support::tool_timeout)
        check.limit = 4 * (support::Clock::now() - start) + std::chrono::seconds(3);
    }
    return "";
  }

  support::ScratchFolder copy_;
  // The unit tests come before the fuzzers only because those take long to build.
  std::vector<Check> checks_{
      {"properties", "mutant", {"friends4-props", "--cases", "300", "--small-cells", "8"}},
      {"unit tests", "mutant", {"library-tests", "--gtest_fail_fast"}},
      fuzzing("solve"),
      fuzzing("parse")};
};

void report(const std::vector<Mutant>& mutants, const MutationOptions& options) {
  std::map<std::string, std::pair<int, int>> scores;  // Killed, and all.
  std::string survivors;
  support::Json rows = support::Json::array();
  for (const Mutant& mutant : mutants) {
    const bool killed = !mutant.killed_by.empty();
    for (const std::string& name : {mutant.file, std::string("in all")})
      scores[name] = {scores[name].first + (killed ? 1 : 0), scores[name].second + 1};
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
    table.add({file, std::to_string(score.first), std::to_string(score.second),
               fmt::format("{:.0f}%", 100.0 * score.first / score.second)});
  support::write_stdout(survivors + "\n" + table.text());
  support::write_summary(options.markdown_file, "Mutants", table.text() + "\n" + survivors);
  const int killed = scores["in all"].first;
  support::write_json(
      options.json_file, "friends4 props mutate",
      {{"killed", killed}, {"survived", std::ssize(mutants) - killed}, {"mutants", rows}});
}

}  // namespace

int mutate_command(const MutationOptions& options) {
  support::require_safe_outputs({options.json_file, options.markdown_file}, options.files);
  std::size_t shard = 0;
  std::size_t shards = 0;
  if (std::sscanf(options.shard.c_str(), "%zu/%zu", &shard, &shards) != 2 || shard < 1 ||
      shard > shards)
    throw std::invalid_argument("--shard takes I/N with I from 1 to N, such as 2/8, not " +
                                options.shard);
  const fs::path root = support::checkout("mutating the library");
  std::vector<Mutant> mutants = all_mutants(root, options.files);
  std::mt19937_64 random(options.seed);  // Not std::shuffle, whose order differs between libraries.
  for (std::size_t count = mutants.size(); count > 1; --count)
    std::swap(mutants[count - 1], mutants[random() % count]);

  Laboratory laboratory(root);
  const std::size_t wanted =
      ((options.sample != 0 ? options.sample : mutants.size()) + shards - shard) / shards;
  std::vector<Mutant> tried;
  for (std::size_t index = shard - 1; index < mutants.size() && tried.size() < wanted;
       index += shards) {
    Mutant& mutant = mutants[index];
    const std::optional<std::string> killer = laboratory.try_out(mutant);
    if (!killer) continue;
    mutant.killed_by = *killer;
    tried.push_back(mutant);
    support::note(
        fmt::format("{} of {}, {}:{}: {}", tried.size(), wanted, mutant.file, mutant.line,
                    killer->empty() ? "survived as" + mutant.after : "killed by the " + *killer));
  }
  report(tried, options);
  return support::exit_ok;
}

}  // namespace friends4::props
