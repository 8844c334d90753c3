#include <friends4/friends4.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "core/support/command_line.hpp"
#include "core/support/drawing.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"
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
  support::for_each_board(file, [&](const Board& board) {
    if (!std::exchange(first, false)) write_stdout("\n");
    support::draw_rounds(board, support::use_colour(), write_stdout);
  });
  return exit_ok;
}

int list(bool json) {
  support::Table table({"representation", ">up to", "builds, best first", "idea"});
  std::string objects;
  for (const Representation& each : representations()) {
    std::string builds;
    for (const Build& build : each.builds != nullptr ? each.builds() : std::vector<Build>())
      builds += fmt::format("@{} ", build.instruction_set);
    table.add({each.name, to_text(each.max_size), builds, std::string(each.idea)});
    objects += fmt::format(
        R"({} {{"name": "{}", "available": true, "max_rows": {}, "max_columns": {}}})",
        objects.empty() ? "" : ",\n", each.name, each.max_size.rows, each.max_size.columns);
  }
  write_stdout(json ? "[\n" + objects + "\n]\n" : table.text());
  return exit_ok;
}

/// Verbs that are programs of their own, named friends4-VERB.
struct Companion {
  const char* verb;
  const char* purpose;
};
constexpr std::array companions{
    Companion{"bench", "Rank the representations; find and explain regressions"},
    Companion{"props", "Check the properties, or your own solution, against a model"},
    Companion{"fuzz", "Fuzz the readers and the solvers"},
};

int hand_over(char** argv) {
  setenv("FRIENDS4_LAUNCHER", argv[0], /*replace=*/0);
  std::string program = support::program_folder() / fmt::format("friends4-{}", argv[1]);
  argv[1] = program.data();
  execv(argv[1], argv + 1);
  support::note(fmt::format("friends4: cannot run {}: {}", program, std::strerror(errno)));
  return support::exit_bad_input;
}

int run(int argc, char** argv) {
  for (const Companion& companion : companions) {
    if (argc > 1 && std::string_view(argv[1]) == companion.verb) return hand_over(argv);
  }
  support::CommandLine line(
      "friends4", "Solves Friends4Block boards, and times, checks and fuzzes the solvers.",
      "bench");

  SolveOptions solving;
  CLI::App& solve =
      line.add_verb("solve", "Print how many blocks each board loses", "boards.txt --json", [&] {
        solve_files(solving);
        return exit_ok;
      });
  solve.add_option("FILE", solving.files, "Files of boards; '-' or none is stdin");
  solve
      .add_option("--using", solving.representation,
                  "A representation or a build from 'friends4 list'")
      ->capture_default_str();
  solve.add_option("--threads", solving.threads, "0, the default, is one for each core")
      ->check(support::between(0, 1024));
  solve.add_flag("--json", solving.json, "A line for each board with removed, rounds and final");

  std::string traced = "-";
  line.add_verb("trace", "Draw each round", "board.txt", [&] { return trace(traced); })
      .add_option("FILE", traced, "A file of boards; '-' or none is stdin");

  GenerateOptions generating;
  CLI::App& generator =
      line.add_verb("generate", "Print boards", "--workload deep --size 8x8 --count 2 --seed 7",
                    [&] { return generate(generating); });
  generator.option_defaults()->always_capture_default();
  generator.add_option("--workload", generating.workload, "random-K, random-LETTERS or deep");
  generator.add_option("--size", generating.size, "ROWSxCOLUMNS");
  generator.add_option("--count", generating.count, "How many boards")
      ->check(support::between(0, 1e15));
  generator.add_option("--seed", generating.seed, "The same seed gives the same boards everywhere");

  bool json = false;
  line.add_verb("list", "List the representations", "--json", [&] { return list(json); })
      .add_flag("--json", json, "As a JSON array");

  for (const Companion& companion : companions)
    line.add_verb(companion.verb, companion.purpose, "--help", {});
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::cli

int main(int argc, char** argv) { return friends4::cli::run(argc, argv); }
