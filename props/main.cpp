#include "command.hpp"
#include "programs/command_line.hpp"

int main(int argc, char** argv) {
  using friends4::programs::between;
  friends4::props::Options options;
  friends4::programs::CommandLine line(
      "friends4 props", "Checks the solvers' properties against a model of the rules.",
      "--seed 7 --cases 10000", [&] { return props_command(options); });
  CLI::App& app = line.options();
  app.add_option("--seed", options.seed, "The same seed gives the same cases")
      ->capture_default_str();
  app.add_option("--solution", options.solution,
                 "Check this .cpp, .java, .py or .js file; it runs with your rights");
  app.add_option("--cases", options.cases,
                 "How many boards to generate: 4000, or 1000 for a solution")
      ->check(between(1, 1e9));
  app.add_option("--small-cells", options.small_cells,
                 "Also check all two-colour boards of up to this many cells")
      ->capture_default_str()
      ->check(between(0, 24));
  app.add_option("--board", options.board, "Check only this board, written as AAB/AAC");
  app.add_option("--json", options.json_file, "Also write the result to this file");
  return line.run(argc, argv);
}
