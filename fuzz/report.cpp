// A campaign's report, in each of its forms.
#include <fmt/core.h>

#include "campaign.hpp"
#include "core/support/json_file.hpp"
#include "core/support/junit.hpp"
#include "core/support/quoting.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

// libFuzzer tells the edges only once it is through the saved inputs.
std::string status_line(const Tally& tally) {
  const Status& status = tally.status;
  return fmt::format("{:<8} {:>9} runs {:>20} {:>5} inputs in the corpus, {:>4} new  {}\n",
                     support::printable(tally.name), status.runs,
                     status.edges ? fmt::format("{} edges covered", *status.edges) : "",
                     tally.inputs, tally.new_inputs, tally.causes.empty() ? "ok" : "FAILED");
}

Json json_of(const Campaign& campaign, const std::vector<Tally>& tallies,
             const Findings& findings) {
  Json json{{"passed", findings.all().empty()},
            {"seed", campaign.seed},
            {"jobs", campaign.jobs},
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
        cases.push_back({tally.name + ": " + finding.cause, finding.text()});
    }
  }
  return cases;
}

}  // namespace

int conclude(const Campaign& campaign, const std::vector<Tally>& tallies,
             const Findings& findings) {
  std::string text;
  for (const Tally& tally : tallies) text += status_line(tally);
  text += fmt::format("Run with --seed {} --jobs {}\n{}", campaign.seed, campaign.jobs,
                      findings.text());
  const bool found = !findings.all().empty();
  support::write_stdout(text);
  support::write_summary(campaign.markdown_file,
                         found ? "Fuzzing: a finding" : "Fuzzing: nothing found", text);
  support::write_json(campaign.json_file, "friends4 fuzz", json_of(campaign, tallies, findings));
  support::write_junit(campaign.junit_file, "friends4.fuzz", test_cases_of(tallies, findings));
  return found ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::fuzz
