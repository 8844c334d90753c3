#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "fuzz/engine/coverage/report.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

// Returns whether the finding fails the run. With --since, only a new one does.
bool fails(const Finding& finding) { return finding.is_new.value_or(true); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of_target(const TargetResult& result) {
  return {{"name", result.name},
          {"runs", result.status.runs},
          {"coverage", result.status.edges ? Json(*result.status.edges) : Json()},
          {"inputs", result.inputs},
          {"new_inputs", result.new_inputs},
          {"findings", result.causes},
          {"trouble", text_or_null(result.trouble)}};
}

Json json_of_finding(const Finding& finding) {
  Json json{{"cause", finding.cause},
            {"target", finding.target},
            {"reproducer", text_or_null(finding.reproducer)},
            {"times", finding.times},
            {"known", finding.known},
            {"file", text_or_null(finding.place.file)},
            {"line", finding.place.file.empty() ? Json() : Json(finding.place.line)},
            {"report", finding.report}};
  if (finding.is_new) json["new"] = *finding.is_new;
  return json;
}

std::string percent_encoded(const std::string& path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// GitHub shows only results with a location, so a finding without one points at friends4.json.
Json sarif_result(const Finding& finding) {
  const SourceLine settings{support::settings_file_name, 1};
  const SourceLine& place = finding.place.file.empty() ? settings : finding.place;
  Json result{{"ruleId", kind_of_fault(finding.cause)},
              {"level", fails(finding) ? "error" : "warning"}};
  result["message"]["text"] =
      fmt::format("{}, found by {}.\n\n{}", finding.cause, finding.target, finding.report);
  Json& location = result["locations"][0]["physicalLocation"];
  location["artifactLocation"]["uri"] = percent_encoded(place.file);
  location["region"]["startLine"] = std::max(place.line, 1);
  return result;
}

Json sarif_of(const std::vector<Finding>& findings) {
  Json sarif{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  sarif["runs"][0]["tool"]["driver"] = {{"name", "friends4 fuzz"}, {"version", support::version}};
  sarif["runs"][0]["results"] = mapped(findings, sarif_result);
  return sarif;
}

std::string campaign_headline(const Options& options, const std::vector<Finding>& findings,
                              bool is_complete) {
  if (findings.empty())
    return is_complete ? "Fuzzing found nothing."
                       : "Fuzzing found nothing, but it is not complete.";
  const std::string all =
      fmt::format("Fuzzing found {} fault{}", findings.size(), findings.size() == 1 ? "" : "s");
  if (options.since.empty()) return all + '.';
  const auto failing = std::ranges::count_if(findings, fails);
  return fmt::format("{}, {} new since '{}'.", all, failing == 0 ? "none" : std::to_string(failing),
                     options.since);
}

void add_row_and_test_cases(const TargetResult& result, const std::vector<Finding>& findings,
                            support::Table& table, std::vector<support::TestCase>& cases) {
  const char* outcome = result.trouble.empty() ? "ok" : "NOT PASSED";
  if (result.causes.empty()) cases.push_back({result.name, result.trouble});
  bool has_failed = false;
  for (const Finding& each : findings) {
    if (!result.causes.contains(each.cause)) continue;
    cases.push_back({result.name + ": " + each.cause, fails(each) ? each.document().text() : ""});
    has_failed |= fails(each);
    outcome = has_failed ? "FAILED" : "only old faults";
  }
  const std::optional<long> edges = result.status.edges;
  table.add({result.name, std::to_string(result.status.runs), edges ? std::to_string(*edges) : "",
             std::to_string(result.inputs), std::to_string(result.new_inputs), outcome});
}

}  // namespace

int publish_campaign(const Options& options, const std::vector<TargetResult>& results,
                     const std::vector<Finding>& findings) {
  const bool has_failed = std::ranges::any_of(findings, fails);
  const bool is_complete =
      std::ranges::all_of(results, &std::string::empty, &TargetResult::trouble);
  support::Table table(
      {"target", ">runs", ">edges covered", ">inputs in the corpus", ">new inputs", ""});
  std::vector<support::TestCase> cases;
  for (const TargetResult& result : results) add_row_and_test_cases(result, findings, table, cases);

  support::Document document;
  document.headline(campaign_headline(options, findings, is_complete));
  document.add(table);
  Strings checked;
  for (const TargetResult& result : results) {
    if (!result.trouble.empty())
      document.say(fmt::format("{} has not passed: {}.", result.name, result.trouble));
    for (const std::string& warning : result.warnings) document.say(warning);
    std::ranges::copy(result.instruction_sets, back_inserter(checked));
  }
  const Strings not_checked = checked.empty() ? Strings() : options.unchecked_sets(checked);
  say_not_checked(document, not_checked);
  const Campaign& campaign = options.campaign;
  document.say(fmt::format("This run had --seed {} --jobs {}", campaign.seed, campaign.jobs));
  for (const Finding& finding : findings) document.add(finding.document());
  const Json json{{"passed", !has_failed && is_complete},
                  {"seed", campaign.seed},
                  {"jobs", campaign.jobs},
                  {"not_checked", not_checked},
                  {"targets", mapped(results, json_of_target)},
                  {"findings", mapped(findings, json_of_finding)}};
  options.outputs.publish("fuzz", document, json, cases);
  support::write_json(options.outputs.sarif, sarif_of(findings));
  if (has_failed) return support::exit_finding;
  return is_complete ? support::exit_ok : support::exit_bad_input;
}

}  // namespace friends4::fuzz
