#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "board_input.hpp"
#include "core/support/command_line.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/report/table.hpp"
#include "core/support/terminal.hpp"
#include "drawing.hpp"
#include "solve_command.hpp"

namespace friends4::cli {
namespace {

using support::exit_ok;
using support::write_stdout;

struct GenerateOptions {
  std::string workload = "random-4";
  std::string size = "30x30";
  std::uint64_t count = 1;
  std::uint64_t seed = 1;
};

int generate(const GenerateOptions& options) {
  const Workload workload(options.workload);
  const Size size = parse_size(options.size);
  for (std::uint64_t index = 0; index < options.count; ++index) {
    if (index > 0) write_stdout("\n");
    write_stdout(to_text(workload.board(size, options.seed, index)));
  }
  return exit_ok;
}

int trace(const std::string& file) {
  bool first = true;
  for_each_board(file, [&](const Board& board) {
    if (!std::exchange(first, false)) write_stdout("\n");
    draw_rounds(board, support::use_colour(), write_stdout);
  });
  return exit_ok;
}

int list(bool json) {
  support::Table table({"representation", ">up to", "builds, best first", "idea"});
  std::string json_rows;
  for (const Representation& each : representations()) {
    std::string builds;
    for (const Build& build : each.builds != nullptr ? each.builds() : std::vector<Build>())
      builds += fmt::format("@{} ", build.instruction_set);
    table.add({each.name, to_text(each.max_size), builds, std::string(each.idea)});
    json_rows += fmt::format(
        R"({} {{"name": "{}", "available": true, "max_rows": {}, "max_columns": {}}})",
        json_rows.empty() ? "" : ",\n", each.name, each.max_size.rows, each.max_size.columns);
  }
  write_stdout(json ? "[\n" + json_rows + "\n]\n" : table.text());
  return exit_ok;
}

int run(int argc, char** argv) {
  // Messages that suggest a command start it with this name, unless ./run has set its own.
  setenv("FRIENDS4_LAUNCHER", argv[0], /*replace=*/0);
  support::CommandLine program(
      "friends4", "Solves Friends4Block boards, and times, checks and fuzzes the solvers.",
      "bench");

  SolveOptions solving;
  support::Verb solve =
      program.add_verb("solve", "Print how many blocks each board loses", "boards.txt --json", [&] {
        for (const std::string& file : solving.files)
          solving.explain ? explain_reading(file, solving) : solve_file(file, solving);
        return exit_ok;
      });
  solve.option("FILE", solving.files, "Files of boards; '-' or none is stdin");
  solve
      .option("--using", solving.representation, "A representation or a build from 'friends4 list'")
      .show_default();
  solve.option("--threads", solving.threads, "0, the default, is one for each core")
      .between(0, 1024);
  solve.flag("--json", solving.json, "A line for each board with removed, rounds and final");
  solve.flag("--explain", solving.explain, "Also print what each line was taken for")
      .excludes("--json");

  std::string trace_file = "-";
  program.add_verb("trace", "Draw each round", "board.txt", [&] { return trace(trace_file); })
      .option("FILE", trace_file, "A file of boards; '-' or none is stdin");

  GenerateOptions generating;
  support::Verb generator =
      program.add_verb("generate", "Print boards", "--workload deep --size 8x8 --count 2 --seed 7",
                       [&] { return generate(generating); });
  generator.option("--workload", generating.workload, "random-K, random-LETTERS or deep")
      .show_default();
  generator.option("--size", generating.size, "ROWSxCOLUMNS").show_default();
  generator.option("--count", generating.count, "How many boards").show_default().between(0, 1e15);
  generator.option("--seed", generating.seed, "The same seed gives the same boards everywhere")
      .show_default();

  bool json = false;
  program.add_verb("list", "List the representations", "--json", [&] { return list(json); })
      .flag("--json", json, "As a JSON array");

  program.add_companion("bench", "Rank the representations; find and explain regressions",
                        {"friends4-bench"});
  program.add_companion("props", "Check the properties, or your own solution, against a model",
                        {"friends4-props"});
  program.add_companion("fuzz", "Fuzz any libFuzzer project, or the solvers", {"friends4-fuzz"});
  return program.run(argc, argv);
}

}  // namespace
}  // namespace friends4::cli

int main(int argc, char** argv) { return friends4::cli::run(argc, argv); }
