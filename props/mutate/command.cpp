#include <fmt/format.h>

#include <random>

#include "core/support/json_file.hpp"
#include "core/support/shard.hpp"
#include "core/support/terminal.hpp"
#include "project_copy.hpp"
#include "props/checkout.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;

std::vector<Mutant> all_mutants(const fs::path& root, std::vector<std::string> files_or_folders) {
  if (files_or_folders.empty()) files_or_folders.push_back(root / "core/src");
  std::vector<fs::path> files;
  for (const std::string& path : files_or_folders) {
    files.emplace_back(path);
    if (fs::is_directory(path))
      files.insert(files.end(), fs::recursive_directory_iterator(path), {});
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

// This replaces std::shuffle, whose order differs between libraries, since shards must agree on it.
void shuffle(std::vector<Mutant>& mutants, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t count = mutants.size(); count > 1; --count)
    std::swap(mutants[count - 1], mutants[random() % count]);
}

struct Score {
  int killed = 0;
  int tried = 0;
};

// Reports the surviving mutants as a diff, and each file's score. `unchanged` counts the mutants
// that are not in the list because they compiled to the same code as the original.
void publish_report(const std::vector<Mutant>& mutants, int unchanged, bool is_complete,
                    const MutationOptions& options) {
  std::map<std::string, Score, support::TotalLast> scores;
  std::string survivors;
  support::Json entries = support::Json::array();
  for (const Mutant& mutant : mutants) {
    const bool killed = !mutant.killed_by.empty();
    for (const std::string& name : {mutant.file, support::total_row}) {
      scores[name].killed += killed ? 1 : 0;
      ++scores[name].tried;
    }
    const std::string change = fmt::format("-{}\n+{}\n", mutant.before, mutant.after);
    if (!killed)
      survivors += fmt::format("--- a/{0}\n+++ b/{0}\n@@ -{1} +{1} @@\n{2}", mutant.file,
                               mutant.line, change);
    entries.push_back({{"file", mutant.file},
                       {"line", mutant.line},
                       {"change", change},
                       {"seconds", mutant.seconds},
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
  if (unchanged > 0)
    document.say(fmt::format("{} more left the code for this CPU as it was, and are not counted.",
                             unchanged));
  if (!is_complete) document.say("The run ended early. This is what was known by then.");
  const Score total = scores[support::total_row];
  options.outputs.publish("props mutate", document,
                          {{"killed", total.killed},
                           {"survived", total.tried - total.killed},
                           {"unchanged", unchanged},
                           {"complete", is_complete},
                           {"mutants", entries}});
}

}  // namespace

int mutate_command(const MutationOptions& options) {
  options.outputs.claim(options.files);
  const support::Shard shard = support::parse_shard(options.shard);
  const fs::path root = checkout("mutating the library");
  std::vector<Mutant> mutants = all_mutants(root, options.files);
  shuffle(mutants, options.seed);

  const MutantTrial build_and_check = prepare_mutant_trials(root);
  const std::size_t wanted = shard.share_of(options.sample != 0 ? options.sample : mutants.size());
  std::vector<Mutant> tried;
  int unchanged = 0;
  try {
    for (std::size_t index = 0; index < mutants.size() && tried.size() < wanted; ++index) {
      if (!shard.has(index)) continue;
      Mutant& mutant = mutants[index];
      const auto start = support::Clock::now();
      const Effect effect = build_and_check(mutant);
      if (effect == Effect::same_code) ++unchanged;
      if (effect != Effect::changes_code) continue;
      mutant.seconds = support::seconds_since(start);
      tried.push_back(mutant);
      const std::string fate = mutant.killed_by.empty() ? "survived as " + mutant.after
                                                        : "killed by the " + mutant.killed_by;
      support::note(fmt::format("{} of {}, {}:{}, {:.0f} s: {}", tried.size(), wanted, mutant.file,
                                mutant.line, mutant.seconds, fate));
    }
  } catch (...) {  // After an interrupt or a full disk, report what is known.
    publish_report(tried, unchanged, /*is_complete=*/false, options);
    throw;
  }
  publish_report(tried, unchanged, /*is_complete=*/true, options);
  return support::exit_ok;
}

}  // namespace friends4::props
