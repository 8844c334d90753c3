#include <algorithm>

#include "core/support/command_line.hpp"
#include "core/support/ending.hpp"
#include "core/support/json_file.hpp"
#include "core/support/report/outputs.hpp"
#include "library_check.hpp"
#include "props/exhaustive/exhaustive.hpp"
#include "props/mutate/mutants.hpp"
#include "props/solution/check.hpp"

namespace friends4::props {
namespace {

using support::Json;

struct Options {
  std::uint64_t seed = 1;
  int cases = 0;
  int small_cells = 18;
  bool exhaustive = false;
  std::string shard = "1/1";
  std::string board;
  std::vector<std::string> solvers;
  std::string solution;
  std::vector<std::string> solution_arguments;
  support::Outputs outputs;
};

Json number_or_text(const std::string& text) {
  const Json parsed = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return parsed.is_number() ? parsed : Json(text);
}

Report check_falling_and_marking(const Options& options) {
  const std::vector<Representation> builds = select_builds(options.solvers);
  const support::Shard shard = support::parse_shard(options.shard);
  Report falling = check_every_fall(builds, shard);
  if (falling.failure) return falling;
  Report marking = check_every_window(builds, shard);
  falling.document.add(marking.document);
  marking.document = falling.document;  // The result is that of marking, with the text of both.
  return marking;
}

Report run_chosen_check(Options options) {
  if (options.exhaustive) return check_falling_and_marking(options);
  if (options.shard != "1/1") throw std::invalid_argument("--shard is for --exhaustive and mutate");
  SearchPlan plan{.seed = options.seed, .cases = options.cases};
  if (plan.cases == 0) plan.cases = options.solution.empty() ? 4000 : solution_cases;
  std::ranges::replace(options.board, '/', '\n');  // The reader would take A/B for one row.
  if (!options.board.empty()) plan.only_board = parse_boards(options.board).front();
  if (options.solution.empty())
    return check_library(select_builds(options.solvers), plan, options.small_cells);
  return check_solution(read_source_file(options.solution, options.solution_arguments), plan);
}

Json json_of(const Report& report, const Options& options) {
  Json json{{"passed", !report.failure}, {"seed", options.seed}, {"cases", report.cases}};
  if (options.solution.empty()) {
    json["not_checked"] = instruction_sets_besides(usable_instruction_sets());
  } else {
    json["keeps_state"] = report.keeps_state;
  }
  if (!report.failure) return json;
  const Violation& broken = *report.failure;
  if (broken.board) json["board"] = broken.board->to_rows();
  json.update({{"expected", number_or_text(broken.expected)},
               {"got", number_or_text(broken.got)},
               {"property", broken.law},
               {"subject", broken.subject}});
  return json;
}

// Makes a test case of each law. The search stops at a failure, so then only that law is listed.
std::vector<support::TestCase> junit_cases_of(const Report& report) {
  if (report.failure) return {{report.failure->law, report.document.text()}};
  std::vector<support::TestCase> cases{{answer_law}};
  for (const std::string& law : report.laws_passed) cases.push_back({law});
  return cases;
}

int props_command(const Options& options) {
  std::vector<std::string> input_files = options.solution_arguments;
  input_files.push_back(options.solution);
  options.outputs.claim(input_files);
  Report report = run_chosen_check(options);
  const std::string unchecked =
      support::list_in_words(instruction_sets_besides(usable_instruction_sets()));
  if (options.solution.empty() && !report.failure && !unchecked.empty())
    report.document.say("Builds that were not checked: " + unchecked + ".");
  report.document.title = report.failure ? "Properties: failed" : "Properties: passed";
  options.outputs.publish("props", report.document, json_of(report, options),
                          junit_cases_of(report));
  return report.failure ? support::exit_finding : support::exit_ok;
}

int run(int argc, char** argv) {
  Options options;
  support::CommandLine line("friends4 props",
                            "Checks the solvers' properties against a model of the rules.",
                            "--seed 7 --cases 10000", [&] { return props_command(options); });
  support::Verb app = line.options();
  app.option("--seed", options.seed, "The same seed gives the same cases").show_default();
  app.option("--solution", options.solution,
             "Check this .cpp, .java, .py or .js file; it runs with your rights");
  app.option("--solution-arg", options.solution_arguments,
             "A flag or a further source for its C++ compiler; may be repeated");
  app.option("--using", options.solvers, "Only this representation or build; may be repeated")
      .excludes("--solution");
  app.option("--cases", options.cases, "How many boards to generate: 4000, or 1000 for a solution")
      .between(1, 1e9);
  app.option("--small-cells", options.small_cells,
             "Also check all two-colour boards of up to this many cells")
      .show_default()
      .between(0, 24);
  app.option("--board", options.board, "Check only this board, written as AAB/AAC");
  app.flag("--exhaustive", options.exhaustive,
           "Instead check marking and falling on every input; it takes minutes")
      .excludes("--solution")
      .excludes("--board");
  app.option("--shard", options.shard, "Part I of N of --exhaustive, as I/N");
  options.outputs.add_options(app, /*with_junit=*/true);

  MutationOptions mutation;
  support::Verb mutate = line.add_verb(
      "mutate", "Change one thing at a time in a copy of the library, and see what the checks miss",
      "core/src/representations/grid.cpp --sample 20", [&] { return mutate_command(mutation); });
  mutate.option("FILE", mutation.files, "Files or folders of core/src; none is all");
  mutate.option("--sample", mutation.sample, "How many that compile, over all shards")
      .between(1, 1e9);
  mutate.option("--seed", mutation.seed, "Of the sample").show_default();
  mutate.option("--shard", mutation.shard, "Part I of N, as I/N").show_default();
  mutation.outputs.add_options(mutate);
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::props

int main(int argc, char** argv) { return friends4::props::run(argc, argv); }
