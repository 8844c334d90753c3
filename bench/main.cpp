#include "machine.hpp"
#include "programs/command_line.hpp"
#include "programs/terminal.hpp"
#include "rank/command.hpp"

namespace friends4::bench {
namespace {

using programs::between;

Context describe_run(int argc, char** argv) {
  Context context = describe_machine();
  context["command"] = "friends4 bench";
  for (int index = 1; index < argc; ++index)
    context["command"] += " " + programs::shell_word(argv[index]);
  return context;
}

void add_rank_options(CLI::App& app, RankOptions& options) {
  auto* const workload = app.add_option("--workload", options.workloads,
                                        "random-K, random-LETTERS or deep; may be repeated");
  auto* const size = app.add_option("--size", options.sizes, "ROWSxCOLUMNS; may be repeated")
                         ->capture_default_str();
  app.add_option("--boards", options.boards_file, "Rank on the boards in this file")
      ->excludes(workload, size);
  app.add_option("--seed", options.seed, "Of the boards")->capture_default_str();
  app.add_option("--seconds", options.seconds, "For each workload and size")
      ->capture_default_str()
      ->check(between(0.001, 1e5));
  app.add_option("--json", options.json_file, "Also write the ranking to this file");
}

int run(int argc, char** argv) {
  const Context context = describe_run(argc, argv);
  RankOptions ranking;
  programs::CommandLine line("friends4 bench", "Ranks the representations and picks one.",
                             "--workload random-4 --size 8x8 --size 64x64",
                             [&] { return rank_command(ranking, context); });
  add_rank_options(line.options(), ranking);
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run(argc, argv); }
