#include <algorithm>
#include <array>

#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

using support::Json;

// Draws a timeline such as "▁▁▃▃██". A commit that was not tried repeats the previous bar. A gap,
// or a commit before the benchmark was added, is blank.
std::string sparkline(const History& history, const Timeline& line) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto [low, high] = std::ranges::minmax(line.changes());
  const double span = std::max(high - low, 2 * history.visible_change());
  const std::size_t width = std::min<std::size_t>(history.commits.size(), 60);
  std::string text;
  const char* bar = bars[0];
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t commit = column * (history.commits.size() - 1) / (width - 1);
    if (commit < line.points.begin()->first) {
      text += " ";
      continue;
    }
    const auto& [last_tried, change] = *std::prev(line.points.upper_bound(commit));
    if (change) bar = bars[std::lround((change->value - low) / span * 7)];
    const bool is_gap = !change && last_tried == commit;
    text += is_gap ? " " : bar;
  }
  return text;
}

std::string suggest_explaining_worst_step(const History& history) {
  std::string command;
  double worst = 0;
  for (const Timeline& line : history.lines) {
    for (const CommitSpan& step : line.steps) {
      if (step.change.value <= worst) continue;
      worst = step.change.value;
      command =
          fmt::format("{} bench explain {:.10} {:.10} --filter {}{}", support::launcher(),
                      history.commits[step.from].id, history.commits[step.to].id,
                      support::shell_word("^" + literal_pattern(line.name) + "$"), history.options);
    }
  }
  return command;
}

Json timeline_json(const std::vector<Commit>& commits, const Timeline& line) {
  const auto change_json = [&](std::size_t commit, const Estimate& change) {
    return Json{{"commit", commits[commit].id},
                {"change", change.value},
                {"low", change.low},
                {"high", change.high}};
  };
  const auto step_json = [&](const CommitSpan& step) { return change_json(step.to, step.change); };
  const auto drift_json = [&](const CommitSpan& drift) {
    return Json{{"from", commits[drift.from].id},
                {"to", commits[drift.to].id},
                {"change", drift.change.value}};
  };
  Json points = Json::array();
  for (const auto& [commit, point] : line.points) {
    if (point) points.push_back(change_json(commit, *point));
  }
  return {{"name", line.name},
          {"metric", line.metric.name},
          {"verdict", name_of(line.overall.verdict)},
          {"points", points},
          {"steps", mapped(line.steps, step_json)},
          {"drifts", mapped(line.drifts, drift_json)}};
}

std::string summary_sentence(const History& history) {
  std::size_t steps = 0;
  std::size_t drifts = 0;
  for (const Timeline& line : history.lines) {
    steps += line.steps.size();
    drifts += line.drifts.size();
  }
  const std::vector<Change> at_end = history.changes_at_end();
  const auto unsure = std::ranges::count(at_end, Verdict::unsure, &Change::verdict);
  return fmt::format(
      "{} and {} in {}. Slower or failing at the end: {} of {}{}.", counted(steps, "step"),
      counted(drifts, "drift"), counted(history.commits.size(), "commit"),
      std::ranges::count_if(at_end, is_regression), counted(history.lines.size(), "benchmark"),
      unsure == 0 ? "" : fmt::format(", and {} unsure", unsure));
}

// Returns a sentence for each step and drift, keyed by its commit so that they come in order.
std::map<std::size_t, std::string> findings_of(const History& history, const Timeline& line) {
  const auto change_text = [&](const CommitSpan& span) {
    const Verdict verdict = span.change.value > 0 ? Verdict::slower : Verdict::faster;
    return fmt::format("{} {} ({})",
                       verdict_text({.name = "", .verdict = verdict, .metric = line.metric}),
                       percent_text(span.change.value), range_text(span.change));
  };
  std::map<std::size_t, std::string> by_commit;
  for (const CommitSpan& step : line.steps) {
    by_commit[step.to] =
        fmt::format("Step, {}: {}{}", change_text(step), history.commits[step.to].title(),
                    step.to - step.from > 1 ? ", or the gap before it" : "");
  }
  for (const CommitSpan& drift : line.drifts) {
    by_commit[drift.to] = fmt::format("Drift, {}: {} after {:.10}, up to {:.10}",
                                      change_text(drift), counted(drift.to - drift.from, "commit"),
                                      history.commits[drift.from].id, history.commits[drift.to].id);
  }
  if (const std::size_t first = line.points.begin()->first; first > 0)
    by_commit[first] = "Added in " + history.commits[first].title();
  if (is_regression(line.overall)) {
    const auto& end = line.points.rbegin()->second;
    by_commit[history.commits.size()] = fmt::format("At the end: {} {}", verdict_text(line.overall),
                                                    end ? percent_text(end->value) : "");
  }
  return by_commit;
}

}  // namespace

std::vector<Change> History::changes_at_end() const {
  std::vector<Change> changes = mapped(lines, &Timeline::overall);
  if (unbuilt.contains(commits.size() - 1)) {
    for (Change& change : changes) change.obstacle = Obstacle::does_not_build;
  }
  return changes;
}

support::Document document_of(const History& history) {
  support::Document document;
  document.origin = history.context;
  document.headline(summary_sentence(history));
  for (const Timeline& line : history.lines) {
    const std::map<std::size_t, std::string> findings = findings_of(history, line);
    if (!findings.empty())
      document.heading(label_of(line.name, line.metric) + "  " + sparkline(history, line));
    for (const auto& [commit, finding] : findings) document.item(finding);
  }
  document.draw(history_plots(history));
  if (support::is_interrupted())
    document.summarise("The run was interrupted. This is what was known by then.");
  for (const Timeline& line : history.lines) {
    if (line.overall.blocks_gate() && !support::is_interrupted())
      document.summarise(fmt::format("At the end, {} is undecided: {}.",
                                     label_of(line.name, line.metric),
                                     row_remark(line.overall, history.threshold)));
  }
  for (const std::size_t commit : history.unbuilt)
    document.say("Does not build: " + history.commits[commit].title());
  if (const std::string command = suggest_explaining_worst_step(history); !command.empty()) {
    document.say("For the cause of the worst step:");
    document.quote(command);
  }
  return document;
}

void publish(const History& history, const support::Outputs& outputs) {
  const auto benchmarks = mapped(history.lines, std::bind_front(timeline_json, history.commits));
  const auto unbuilt =
      mapped(history.unbuilt, [&](auto index) { return history.commits[index].id; });
  outputs.publish("bench history", document_of(history),
                  {{"context", history.context},
                   {"threshold", history.threshold},
                   {"unbuilt", unbuilt},
                   {"benchmarks", benchmarks}});
}

}  // namespace friends4::bench
