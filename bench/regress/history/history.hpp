// `bench history`: command.cpp measures, survey.cpp decides, and report.cpp and page.cpp print.
#pragma once

#include <set>

#include "bench/regress/compare/command.hpp"
#include "bench/regress/project/git.hpp"
#include "survey.hpp"

namespace friends4::bench {

struct History {
  std::vector<Commit> commits;
  std::vector<Line> lines = {};
  std::set<std::size_t> unbuilt = {};
  double threshold = 0;
  Context context = {};
  std::string options = {};  ///< Those that name the project, as they were typed.

  [[nodiscard]] std::vector<Change> changes_at_end() const;
  /// The least that a plot makes room for.
  [[nodiscard]] double visible_change() const { return std::max(threshold, 0.001); }
};

/// "2 steps and 1 drift in 30 commits. 1 benchmark ends slower."
std::string summary_sentence(const History& history);
/// A sentence for each step and drift, in the order of the commits.
std::vector<std::string> findings_of(const History& history, const Line& line);

std::string history_text(const History& history, bool markdown = false);
std::string history_page(const History& history);
void write_history_json(const std::filesystem::path& path, const History& history);

/// It differs with every setting, so that only the same measurement is resumed.
std::string journal_name(const InvestigationOptions& options);

/// `options.old_side` is the range, as OLD..NEW.
int history_command(const InvestigationOptions& options, const std::string& command_line);

}  // namespace friends4::bench
