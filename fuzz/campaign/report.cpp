// A campaign's report, in each of its forms.
#include <fmt/format.h>

#include "campaign.hpp"
#include "core/support/json_file.hpp"
#include "props/library_check.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

support::Table table_of(const std::vector<Tally>& tallies) {
  support::Table table({"target", ">runs", ">edges covered", ">inputs in the corpus", ">new", ""});
  for (const Tally& tally : tallies) {
    // libFuzzer tells the edges only once it is through the saved inputs.
    const auto& edges = tally.status.edges;
    table.add({tally.name, std::to_string(tally.status.runs), edges ? std::to_string(*edges) : "",
               std::to_string(tally.inputs), std::to_string(tally.new_inputs),
               tally.causes.empty() ? "ok" : "FAILED"});
  }
  return table;
}

std::vector<std::string> builds_not_checked(const std::vector<Tally>& tallies) {
  std::vector<std::string> checked;
  for (const Tally& tally : tallies)
    checked.insert(checked.end(), tally.builds.begin(), tally.builds.end());
  return checked.empty() ? checked : props::instruction_sets_besides(checked);
}

Json json_of(const Campaign& campaign, const std::vector<Tally>& tallies,
             const Findings& findings) {
  Json json{{"passed", findings.all().empty()},
            {"seed", campaign.seed},
            {"jobs", campaign.jobs},
            {"not_checked", builds_not_checked(tallies)},
            {"targets", Json::array()},
            {"findings", Json::array()}};
  for (const Tally& tally : tallies) {
    json["targets"].push_back(
        {{"name", tally.name},
         {"runs", tally.status.runs},
         {"coverage", tally.status.edges ? Json(*tally.status.edges) : Json()},
         {"inputs", tally.inputs},
         {"new_inputs", tally.new_inputs},
         {"findings", tally.causes}});
  }
  for (const Finding& finding : findings.all()) {
    json["findings"].push_back(
        {{"cause", finding.cause},
         {"target", finding.target},
         {"reproducer", finding.reproducer.empty() ? Json() : Json(finding.reproducer.string())},
         {"times", finding.times},
         {"known", finding.known},
         {"report", finding.report}});
  }
  return json;
}

std::vector<support::TestCase> test_cases_of(const std::vector<Tally>& tallies,
                                             const Findings& findings) {
  std::vector<support::TestCase> cases;
  for (const Tally& tally : tallies) {
    if (tally.causes.empty()) cases.push_back({tally.name});
    for (const Finding& finding : findings.all()) {
      if (tally.causes.contains(finding.cause))
        cases.push_back({tally.name + ": " + finding.cause, finding.document().text()});
    }
  }
  return cases;
}

}  // namespace

int conclude(const Campaign& campaign, const std::vector<Tally>& tallies,
             const Findings& findings) {
  const bool found = !findings.all().empty();
  support::Document document;
  document.title = found ? "Fuzzing: a finding" : "Fuzzing: nothing found";
  document.add(table_of(tallies));
  props::say_not_checked(document, builds_not_checked(tallies));
  document.say(fmt::format("Run with --seed {} --jobs {}", campaign.seed, campaign.jobs));
  for (const Finding& finding : findings.all()) document.add(finding.document());
  campaign.outputs.publish("fuzz", document, json_of(campaign, tallies, findings),
                           test_cases_of(tallies, findings));
  return found ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::fuzz
