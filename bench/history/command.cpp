#include <fmt/ranges.h>

#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using support::Json;

/// The measurements so far, for a run that is started again. A finished run leaves none, since the
/// point is to measure now.
class Journal {
 public:
  explicit Journal(fs::path file) : file_(std::move(file)) {
    if (!fs::exists(file_)) return;
    entries_ = Json::parse(support::read_file(file_));
    support::note(fmt::format("Resuming with {} measurements", entries_.size()));
  }

  std::vector<Change> recall_or(const std::string& key,
                                const std::function<std::vector<Change>()>& measure) {
    std::vector<Change> changes;
    if (!entries_.contains(key)) {
      Json rows = Json::array();
      for (const Change& each : changes = measure()) {
        const Estimate change = each.change.value_or(Estimate{NAN, NAN, NAN});
        rows.push_back(
            {each.name, each.verdict, change.value, change.low, std::min(change.high, 1e9)});
      }
      entries_[key] = rows;
      support::write_file(file_, entries_.dump());
      return changes;
    }
    for (const Json& row : entries_[key]) {
      changes.push_back({row[0], row[1]});
      if (!row[2].is_null()) changes.back().change = {row[2], row[3], row[4]};
    }
    return changes;
  }

  void finish() const { fs::remove(file_); }

 private:
  fs::path file_;
  Json entries_ = Json::object();
};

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
      return build_revision(project, commits.front().id);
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

}  // namespace

int history_command(const InvestigationOptions& options, const std::string& command_line) {
  options.require_writable_outputs();
  const Project& project = options.project;
  History history{.commits = commits_of(project, options.old_side),
                  .threshold = options.settings.threshold_percent / 100,
                  .options = project_options(project)};
  const Side start = build_start(project, history.commits);
  const std::vector<std::string> names = select_benchmarks(start, start, options.filter);
  history.context = {{"cpu", describe_machine().at("cpu")},
                     {"compiler", start.compiler},
                     {"command", command_line}};

  // No commit is in more than three comparisons that count,
  // so together they keep to the usual risk.
  Settings settings = options.settings;
  const double risk_each =
      comparison_risk / static_cast<double>(3 * history.commits.size() * names.size());
  settings.precision = history.threshold / 2;
  Journal journal(start.program.parent_path() /
                  fmt::format("history-{:016x}.json", std::hash<std::string>()(fmt::format(
                                                          "{} {} {}", fmt::join(names, " "),
                                                          history.threshold, settings.seconds))));

  std::optional<support::Progress> progress(std::in_place);
  double done = 0;
  const auto began = support::Clock::now();
  const auto measure = [&](std::size_t from, std::size_t to, const std::vector<std::string>& some,
                           std::size_t left) {
    settings.risk = risk_each * static_cast<double>(some.size());
    settings.progress = [&](double fraction) {
      const double part =
          (done + std::clamp(fraction, 0.01, 1.0)) / (done + 1 + static_cast<double>(left));
      const double seconds =
          support::Seconds(support::Clock::now() - began).count() * (1 - part) / part;
      progress->show(part,
                     fmt::format("measuring, about {:.0f} min left", std::ceil(seconds / 60)));
    };
    const Commit& commit = history.commits[to];
    const std::string key =
        fmt::format("{} {} {}", history.commits[from].id, commit.id, fmt::join(some, " "));
    // The working tree may have changed since an earlier run.
    std::vector<Change> changes = journal.recall_or(
        key + (commit.id == "." ? std::to_string(began.time_since_epoch().count()) : ""), [&] {
          try {
            const Side later = build_revision(project, commit.id);
            std::vector<Change> measured =
                compare(build_revision(project, history.commits[from].id), later, some, settings)
                    .changes;
            ++done;
            return measured;
          } catch (const BuildFailed&) {
            return std::vector<Change>();
          }
        });
    if (changes.empty()) history.unbuilt.push_back(to);
    return changes;
  };
  history.lines = survey(names, {history.commits.size(), history.threshold, measure});
  progress.reset();
  journal.finish();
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
