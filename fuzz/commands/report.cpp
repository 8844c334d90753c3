// A campaign's report, in each of its forms.
#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "fuzz/engine/coverage/report.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

bool fails(const Finding& finding) { return finding.is_new.value_or(true); }

support::Table table_of(const std::vector<Tally>& tallies, const std::list<Finding>& findings) {
  support::Table table(
      {"target", ">runs", ">edges covered", ">inputs in the corpus", ">new inputs", ""});
  for (const Tally& tally : tallies) {
    // libFuzzer tells the edges only once it is through the saved inputs.
    const auto& edges = tally.status.edges;
    const auto fails_it = [&](const Finding& each) {
      return fails(each) && tally.causes.contains(each.cause);
    };
    const char* const failed =
        std::ranges::any_of(findings, fails_it) ? "FAILED" : "only old faults";
    table.add({tally.name, std::to_string(tally.status.runs), edges ? std::to_string(*edges) : "",
               std::to_string(tally.inputs), std::to_string(tally.new_inputs),
               !tally.causes.empty()   ? failed
               : tally.trouble.empty() ? "ok"
                                       : "NOT PASSED"});
  }
  return table;
}

std::vector<std::string> builds_not_checked(const Options& options,
                                            const std::vector<Tally>& tallies) {
  std::vector<std::string> checked;
  for (const Tally& tally : tallies)
    checked.insert(checked.end(), tally.builds.begin(), tally.builds.end());
  return checked.empty() ? checked : options.builds_besides(checked);
}

Json json_of(const Options& options, bool passed, const std::vector<Tally>& tallies,
             const std::list<Finding>& findings) {
  Json json{{"passed", passed},
            {"seed", options.campaign.seed},
            {"jobs", options.campaign.jobs},
            {"not_checked", builds_not_checked(options, tallies)},
            {"targets", Json::array()},
            {"findings", Json::array()}};
  for (const Tally& tally : tallies) {
    json["targets"].push_back(
        {{"name", tally.name},
         {"runs", tally.status.runs},
         {"coverage", tally.status.edges ? Json(*tally.status.edges) : Json()},
         {"inputs", tally.inputs},
         {"new_inputs", tally.new_inputs},
         {"findings", tally.causes},
         {"trouble", tally.trouble.empty() ? Json() : Json(tally.trouble)}});
  }
  for (const Finding& finding : findings) {
    json["findings"].push_back(
        {{"cause", finding.cause},
         {"target", finding.target},
         {"reproducer", finding.reproducer.empty() ? Json() : Json(finding.reproducer.string())},
         {"times", finding.times},
         {"known", finding.known},
         {"file", finding.place.file.empty() ? Json() : Json(finding.place.file)},
         {"line", finding.place.file.empty() ? Json() : Json(finding.place.line)},
         {"report", finding.report}});
    if (finding.is_new) json["findings"].back()["new"] = *finding.is_new;
  }
  return json;
}

std::vector<support::TestCase> test_cases_of(const std::vector<Tally>& tallies,
                                             const std::list<Finding>& findings) {
  std::vector<support::TestCase> cases;
  for (const Tally& tally : tallies) {
    if (tally.causes.empty()) cases.push_back({tally.name, tally.trouble});
    for (const Finding& finding : findings) {
      if (tally.causes.contains(finding.cause))
        cases.push_back(
            {tally.name + ": " + finding.cause, fails(finding) ? finding.document().text() : ""});
    }
  }
  return cases;
}

std::string uri_of(const std::string& path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// GitHub shows a result only if it has a place, so one without gets the project's settings.
std::string sarif_of(const std::list<Finding>& findings) {
  Json results = Json::array();
  for (const Finding& each : findings) {
    Json place;
    place["artifactLocation"]["uri"] =
        each.place.file.empty() ? support::settings_file_name : uri_of(each.place.file);
    place["region"]["startLine"] = each.place.file.empty() ? 1 : std::max(each.place.line, 1);
    Json& result = results.emplace_back();
    result["ruleId"] = kind_in(each.cause);
    result["level"] = fails(each) ? "error" : "warning";
    result["message"]["text"] =
        fmt::format("{}, found by {}.\n\n{}", each.cause, each.target, each.report);
    result["locations"][0]["physicalLocation"] = place;
  }
  Json sarif{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  sarif["runs"][0]["tool"]["driver"] = {{"name", "friends4 fuzz"}, {"version", support::version}};
  sarif["runs"][0]["results"] = results;
  return sarif.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string verdict_of(const Options& options, const std::list<Finding>& findings, bool is_whole) {
  const auto failing = std::ranges::count_if(findings, fails);
  if (findings.empty())
    return is_whole ? "Fuzzing found nothing." : "Fuzzing found nothing, but it is not complete.";
  const std::string all =
      fmt::format("Fuzzing found {} fault{}", findings.size(), findings.size() == 1 ? "" : "s");
  if (options.since.empty()) return all + '.';
  return fmt::format("{}, {} new since '{}'.", all, failing == 0 ? "none" : std::to_string(failing),
                     options.since);
}

}  // namespace

int conclude(const Options& options, const std::vector<Tally>& tallies,
             const std::list<Finding>& findings) {
  const bool found = std::ranges::any_of(findings, fails);
  const bool is_whole = std::ranges::all_of(tallies, &std::string::empty, &Tally::trouble);
  support::Document document;
  document.headline(verdict_of(options, findings, is_whole));
  document.add(table_of(tallies, findings));
  for (const Tally& tally : tallies) {
    if (!tally.trouble.empty())
      document.say(fmt::format("{} has not passed: {}.", tally.name, tally.trouble));
    for (const std::string& warning : tally.warnings) document.say(warning);
  }
  say_not_checked(document, builds_not_checked(options, tallies));
  document.say(fmt::format("This run had --seed {} --jobs {}", options.campaign.seed,
                           options.campaign.jobs));
  for (const Finding& finding : findings) document.add(finding.document());
  options.outputs.publish("fuzz", document, json_of(options, !found && is_whole, tallies, findings),
                          test_cases_of(tallies, findings));
  if (!options.sarif.empty()) support::write_file(options.sarif, sarif_of(findings));
  return found ? support::exit_finding : is_whole ? support::exit_ok : support::exit_bad_input;
}

}  // namespace friends4::fuzz
