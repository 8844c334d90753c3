#include <fmt/core.h>
#include <sys/mman.h>

#include <list>
#include <sstream>

#include "core/support/process/cores.hpp"
#include "core/support/process/process.hpp"
#include "library_check.hpp"

namespace friends4::props {
namespace {

constexpr support::Seconds board_timeout(10);
constexpr std::size_t memory_limit = std::size_t{2} << 30;

std::optional<Violation> isolated(const std::string& subject,
                                  const std::function<std::optional<Violation>()>& check) {
  const auto print_violation = [&] {
    if (const auto broken = check())
      fmt::print("{}\n{}\n{}\n{}\n{}", broken->law, broken->subject, broken->expected, broken->got,
                 broken->details);
    return std::fflush(stdout);
  };
  const support::Exit exit = support::Process(print_violation, memory_limit).finish(board_timeout);
  if (!exit.succeeded())
    return Violation{"it neither crashes nor hangs", subject, "an answer",
                     "the process " + exit.describe()};
  if (exit.out.empty()) return std::nullopt;
  Violation broken;
  std::istringstream lines(exit.out);
  for (std::string* field : {&broken.law, &broken.subject, &broken.expected, &broken.got})
    std::getline(lines, *field);
  std::getline(lines, broken.details, '\0');
  return broken;
}

struct SmallBoard {
  Size size;
  std::uint32_t pattern = 0;  // A bit for each cell.

  [[nodiscard]] Board board() const {
    std::vector<Cell> cells(size.area());
    for (std::size_t index = 0; index < cells.size(); ++index)
      cells[index] = (pattern >> index) & 1;
    return Board::from_cells(size, cells);
  }
};

// A worker keeps the board in hand in shared memory, where it outlives a crash.
int check_share(std::span<const Representation> solvers, const std::vector<Size>& sizes,
                std::uint32_t worker, std::uint32_t workers, SmallBoard& in_hand) {
  for (const Size size : sizes) {
    for (std::uint32_t pattern = worker; pattern >> size.area() == 0; pattern += workers) {
      in_hand = {size, pattern};
      if (check_answers(solvers, in_hand.board())) return 1;
    }
  }
  return 0;
}

}  // namespace

std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            const Board& board) {
  const std::string unknown = "the library";
  std::optional<Violation> broken = isolated(unknown, [&] {
    const std::optional<Violation> by_a_solver = check_laws(solvers, board);
    return by_a_solver ? by_a_solver : check_interface(board);
  });
  if (!broken || broken->subject != unknown) return broken;
  // A crash does not say whose it was.
  for (const Representation& subject : solvers) {
    if (std::optional<Violation> own = isolated(subject.name, [&] {
          return check_laws({&subject, 1}, board);
        }))
      return own;
  }
  return broken;
}

Enumeration check_all_small_boards(std::span<const Representation> solvers, int most_cells) {
  Enumeration result;
  std::vector<Size> sizes;
  for (int cells = 1; cells <= most_cells; ++cells) {
    for (int rows = 1; rows <= cells; ++rows) {
      if (cells % rows != 0) continue;
      sizes.push_back({rows, cells / rows});
      result.boards += 1L << cells;
    }
  }

  const auto count = static_cast<std::uint32_t>(support::usable_cores().size());
  const std::size_t bytes = count * sizeof(SmallBoard);
  void* const shared =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> unmap(shared, [bytes](void* memory) { munmap(memory, bytes); });
  auto* in_hand = static_cast<SmallBoard*>(shared);

  std::list<support::Process> workers;
  for (std::uint32_t worker = 0; worker < count; ++worker) {
    workers.emplace_back(
        [&] { return check_share(solvers, sizes, worker, count, in_hand[worker]); }, memory_limit);
  }
  for (support::Process& worker : workers) {
    const support::Exit exit = worker.finish(support::tool_timeout);
    if (!exit.succeeded()) {
      const Board board = in_hand->board();
      const Violation unrepeated{"a failure repeats", "the library", "an answer",
                                 "a worker " + exit.describe()};
      result.failure = Failure{board, check_in_isolation(solvers, board).value_or(unrepeated)};
      break;
    }
    ++in_hand;
  }
  return result;
}

}  // namespace friends4::props
