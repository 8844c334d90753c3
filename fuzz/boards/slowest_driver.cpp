// Breeds the boards on which `friends4_solution` runs the most basic blocks, and prints them. It is
// linked with code built with -fsanitize-coverage=trace-pc. Usage: driver ROWS COLUMNS SECONDS
#include <chrono>
#include <cstdio>
#include <set>

#include "mutator.hpp"

using friends4::fuzz::Mutator;

extern "C" long friends4_solution(Mutator::Rows& rows);

namespace {
long blocks_run = 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): clang's name.
extern "C" void __sanitizer_cov_trace_pc() { ++blocks_run; }

int main(int /*argc*/, char** argv) {
  const int rows = std::stoi(argv[1]);
  const int columns = std::stoi(argv[2]);
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(argv[3]));
  constexpr std::size_t population = 64;
  std::set<std::pair<long, Mutator::Rows>> slowest{
      {0, Mutator::Rows(rows, std::string(columns, 'A'))}};
  for (std::minstd_rand random; std::chrono::steady_clock::now() < end;) {
    const auto any = [&] {
      return std::next(slowest.begin(), static_cast<long>(random() % slowest.size()))->second;
    };
    Mutator mutator(any(), static_cast<unsigned>(random()),
                    {rows, columns, rows, columns, false, rows * columns, rows * columns});
    Mutator::Rows board = random() % 8 == 0 ? mutator.crossed(any()) : mutator.mutated();
    Mutator::Rows copy = board;  // A solution may change its rows.
    blocks_run = 0;
    friends4_solution(copy);
    slowest.emplace(blocks_run, std::move(board));
    if (slowest.size() > population) slowest.erase(slowest.begin());
  }
  for (auto entry = slowest.rbegin(); entry != slowest.rend(); ++entry) {
    dprintf(4, "%d %d", rows, columns);
    for (const std::string& row : entry->second) dprintf(4, " %s", row.c_str());
    dprintf(4, "\n");
  }
}
