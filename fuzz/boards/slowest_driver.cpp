// Breeds the boards on which `friends4_solution` runs the most basic blocks, and prints them. It is
// linked with code built with -fsanitize-coverage=trace-pc. Usage: driver ROWS COLUMNS SECONDS
#include <chrono>
#include <cstdio>
#include <set>

#include "mutator.hpp"

using friends4::fuzz::Mutator;

extern "C" long friends4_solution(Mutator::Rows& rows);

static long blocks_run = 0;

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): clang's name.
extern "C" void __sanitizer_cov_trace_pc() { ++blocks_run; }

int main(int /*argc*/, char** argv) {
  const int rows = std::stoi(argv[1]);
  const int columns = std::stoi(argv[2]);
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(argv[3]));
  const friends4::fuzz::Bounds fixed_size{
      rows, columns, rows, columns, /*allows_empty_cells=*/false, rows * columns, rows * columns};
  // Each step mutates or crosses random members, and the cheapest board drops out.
  constexpr std::size_t population = 64;
  std::set<std::pair<long, Mutator::Rows>> slowest{
      {0, Mutator::Rows(rows, std::string(columns, 'A'))}};
  for (std::minstd_rand random; std::chrono::steady_clock::now() < end;) {
    const auto random_member = [&] {
      return std::next(slowest.begin(), static_cast<long>(random() % slowest.size()))->second;
    };
    Mutator mutator(random_member(), static_cast<unsigned>(random()), fixed_size);
    Mutator::Rows board = random() % 8 == 0 ? mutator.crossed(random_member()) : mutator.mutated();
    Mutator::Rows copy = board;  // A solution may change its rows.
    blocks_run = 0;
    friends4_solution(copy);
    slowest.emplace(blocks_run, std::move(board));
    if (slowest.size() > population) slowest.erase(slowest.begin());
  }
  constexpr int answer_fd = 4;  // This is Process::answer_fd, since stdout is the solution's.
  for (auto entry = slowest.rbegin(); entry != slowest.rend(); ++entry) {
    dprintf(answer_fd, "%d %d", rows, columns);
    for (const std::string& row : entry->second) dprintf(answer_fd, " %s", row.c_str());
    dprintf(answer_fd, "\n");
  }
}
