#include "bisection.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

std::string history_hint(const InvestigationOptions& options) {
  return fmt::format("run 'bench history {}..{}'", options.old_side, options.new_side);
}

support::Document no_change_report(const Bisection& bisection,
                                   const InvestigationOptions& options) {
  const Comparison& whole = bisection.whole;
  support::Document document = document_of(whole);
  document.summarise(
      fmt::format("No benchmark is shown to be {}, so there is nothing to bisect. {}",
                  name_of(bisection.wanted),
                  bisection.wanted == Verdict::slower
                      ? "--faster finds the commit of a speed-up."
                      : "Without --faster, it finds the commit of a slowdown."));
  const auto added = std::ranges::find(whole.changes, Verdict::added, &Change::verdict);
  if (added == whole.changes.end()) return document;
  document.summarise(fmt::format(
      "{} was added within the range. To search it too, pass --benchmarks-from {} PATH, or {}.",
      added->name, options.new_side, history_hint(options)));
  return document;
}

support::Document culprit_report(const Bisection& bisection, const InvestigationOptions& options) {
  const Change& followed = *bisection.followed;
  support::Document document;
  document.title = "Bisection: " + bisection.suspects.back().title();
  const char* const among_several =
      support::is_interrupted() ? " one of these, which were left when the run was interrupted"
                                : " one of these, which could not be told apart";
  document.summarise(fmt::format(
      "The {} starts at{}:", bisection.wanted == Verdict::slower ? "regression" : "speed-up",
      bisection.suspects.size() == 1 ? "" : among_several));
  for (const Commit& commit : bisection.suspects) document.summarise("  " + commit.title());
  if (bisection.explanation) {
    const Breakdown& lines = bisection.explanation->causes.lines;
    int edited = 0;  // Only the first three edited lines are shown.
    for (const Growth& line : bisection.wanted == Verdict::slower ? lines.grew : lines.shrank) {
      if (was_edited(line.key) && ++edited <= 3)
        document.summarise("  It changed " + marked_name(line));
    }
  }
  for (auto merge = bisection.merges.rbegin(); merge != bisection.merges.rend(); ++merge)
    document.summarise("It came in with the merge " + merge->title());
  if (const std::optional<Change>& step = bisection.step) {
    document.summarise(
        fmt::format("That step changes {} by {}. The whole range, measured apart, has {}.",
                    label_of(followed.name, followed.metric), measured_text(*step),
                    percent_text(followed.estimate->value)));
    if (step->estimate && step->estimate->value / followed.estimate->value < 0.5)
      document.summarise("No one commit holds most of it. To see how it crept in, " +
                         history_hint(options) + ".");
  }
  if (bisection.explanation) document.add(document_of(*bisection.explanation));
  return document;
}

support::Json json_of(const Bisection& bisection) {
  using support::Json;
  Json json{{"commit", nullptr}, {"range", Json::array()}, {"functions", Json::array()}};
  if (!bisection.followed) return json;
  json["range"] = mapped(bisection.suspects, &Commit::id);
  if (bisection.suspects.size() == 1) json["commit"] = bisection.suspects.front().id;
  json["merges"] = mapped(bisection.merges, &Commit::id);
  json["benchmark"] = bisection.followed->name;
  json["metric"] = bisection.followed->metric.name;
  if (bisection.explanation) json.update(explanation_json(*bisection.explanation));
  return json;
}

}  // namespace

std::string measured_text(const Change& change) {
  if (!change.estimate) return change.remark;
  return fmt::format("{} ({})", percent_text(change.estimate->value), interval_text(change));
}

void publish(const Bisection& bisection, const InvestigationOptions& options) {
  support::Document document = bisection.followed ? culprit_report(bisection, options)
                                                  : no_change_report(bisection, options);
  document.origin = bisection.whole.context;
  document.origin["command"] = options.command_line;
  options.outputs.publish("bench bisect", document, json_of(bisection));
}

}  // namespace friends4::bench
