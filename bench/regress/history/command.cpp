#include <fmt/ranges.h>

#include "bench/regress/project/git.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"
#include "journal.hpp"

namespace friends4::bench {
namespace {

std::vector<Commit> commits_of(const Project& project, const std::string& range) {
  const std::size_t dots = range.find("..");
  if (dots == 0 || dots == std::string::npos)
    throw std::invalid_argument(
        fmt::format("'{}' is not a range; write OLD..NEW, such as HEAD~30..HEAD", range));
  return commits_between(project, range.substr(0, dots),
                         dots + 2 < range.size() ? range.substr(dots + 2) : "HEAD");
}

// Drops the commits before the first that builds.
Side build_start(const Project& project, std::vector<Commit>& commits) {
  constexpr int most_tries = 8;  // A wrong target fails at every commit.
  for (int tries = 1;; ++tries, commits.erase(commits.begin())) {
    try {
      return {build_revision(project, commits.front().id)};
    } catch (const BuildFailed&) {
      if (commits.size() <= 2 || tries == most_tries) throw;
      support::note(commits.front().title() + ": does not build, so the range starts later");
    }
  }
}

std::string project_options(const Project& project) {
  std::string text =
      project.target.empty() ? "" : " --target " + support::shell_word(project.target);
  for (const std::string& argument : project.cmake_arguments)
    text += " --cmake-arg=" + support::shell_word(argument);
  return text;
}

/// The survey's comparisons: built, measured and written to a journal, with one bar for them all.
class Comparisons {
 public:
  Comparisons(const InvestigationOptions& options, const std::vector<Commit>& commits,
              std::size_t benchmarks, Journal& journal)
      : options_(options), commits_(commits), journal_(journal) {
    // No commit is in more comparisons that count, so together they keep to the usual risk.
    constexpr std::size_t most_for_a_commit = 3;
    risk_for_each_ =
        comparison_risk / static_cast<double>(most_for_a_commit * commits.size() * benchmarks);
  }

  /// As `SurveyPlan::measure`.
  std::vector<Change> measure(std::size_t from, std::size_t to,
                              const std::vector<std::string>& names, std::size_t calls_left) {
    const std::string& older = commits_[from].id;
    const std::string& newer = commits_[to].id;
    const std::string key = fmt::format("{} {} {}", older, newer, fmt::join(names, " "));
    std::optional<std::vector<Change>> changes = journal_.recall(key);
    if (!changes) {
      changes = build_and_compare(older, newer, names, calls_left);
      // The working tree may change before the next run.
      if (newer != ".") journal_.record(key, *changes);
    }
    if (changes->empty()) unbuilt_.push_back(to);
    return *changes;
  }

  [[nodiscard]] const std::vector<std::size_t>& unbuilt() const { return unbuilt_; }

 private:
  std::vector<Change> build_and_compare(const std::string& older, const std::string& newer,
                                        const std::vector<std::string>& names,
                                        std::size_t calls_left) {
    Settings settings = options_.settings;
    settings.precision = settings.threshold_percent / 100 / 2;
    settings.risk = risk_for_each_ * static_cast<double>(names.size());
    settings.progress = [&](double fraction) { show_progress(fraction, calls_left); };
    try {
      const Side new_side{build_revision(options_.project, newer)};
      const Side old_side{build_revision(options_.project, older)};
      std::vector<Change> changes = compare(old_side, new_side, names, settings).changes;
      ++calls_done_;
      return changes;
    } catch (const BuildFailed&) {
      return {};
    }
  }

  void show_progress(double part_of_this_call, std::size_t calls_left) {
    const double calls = calls_done_ + 1 + static_cast<double>(calls_left);
    const double done = (calls_done_ + std::clamp(part_of_this_call, 0.01, 1.0)) / calls;
    const support::Seconds spent = support::Clock::now() - start_;
    const double minutes_left = spent.count() / 60 * (1 - done) / done;
    progress_.show(done, fmt::format("measuring, about {:.0f} min left", std::ceil(minutes_left)));
  }

  const InvestigationOptions& options_;
  const std::vector<Commit>& commits_;
  Journal& journal_;
  double risk_for_each_ = 0;  // Of one benchmark in one comparison.
  double calls_done_ = 0;
  std::vector<std::size_t> unbuilt_;
  support::Clock::time_point start_ = support::Clock::now();
  support::Progress progress_;
};

void survey_commits(History& history, const InvestigationOptions& options, const Side& start) {
  const std::vector<std::string> names = select_benchmarks(start, start, options.project.filter);
  // A run with other settings must not resume this one.
  const std::string settings =
      fmt::format("{} {} {}", fmt::join(names, " "), history.threshold, options.settings.seconds);
  Journal journal(start.file.parent_path() /
                  fmt::format("history-{:016x}.json", std::hash<std::string>()(settings)));
  Comparisons comparisons(options, history.commits, names.size(), journal);
  history.lines = survey(names, {history.commits.size(), history.threshold,
                                 std::bind_front(&Comparisons::measure, &comparisons)});
  history.unbuilt = comparisons.unbuilt();
  journal.finish();
}

}  // namespace

int history_command(const InvestigationOptions& options, const std::string& command_line) {
  const Project& project = options.project;
  History history{.commits = commits_of(project, options.old_side),
                  .threshold = options.settings.threshold_percent / 100,
                  .options = project_options(project)};
  const Side start = build_start(project, history.commits);
  history.context = {{"cpu", describe_machine().at("cpu")},
                     {"compiler", start.compiler},
                     {"command", command_line}};
  survey_commits(history, options, start);
  if (history.unbuilt.size() + 1 == history.commits.size())
    build_revision(project, history.commits.back().id);  // Throws, with the cause.

  support::write_stdout(history_text(history));
  write_history_json(options.json_file, history);
  if (!options.markdown_file.empty())
    support::write_file(options.markdown_file, history_text(history, true));
  if (!options.html_file.empty()) support::write_file(options.html_file, history_page(history));
  return history.has_regression() ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
