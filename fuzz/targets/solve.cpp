// Bytes decode to a valid board, on which the library must agree with the model.
#include <iterator>
#include <sstream>

#include "fuzz/board_bytes.hpp"
#include "fuzz/mutator.hpp"
#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {
namespace {

/// The builds of each representation. libFuzzer passes a target no options, hence the variable.
const std::vector<std::vector<Representation>>& solvers() {
  static const auto groups = [] {
    const char* const names = std::getenv("FRIENDS4_USING");
    std::istringstream words(names != nullptr ? names : "");
    std::vector<std::vector<Representation>> all;
    for (const Representation& build :
         props::select(props::subjects(), {std::istream_iterator<std::string>(words), {}})) {
      const std::string family = build.name.substr(0, build.name.find('@')) + '@';
      if (all.empty() || !all.back()[0].name.starts_with(family)) all.emplace_back();
      all.back().push_back(build);
    }
    return all;
  }();
  return groups;
}

// Builds are counted from the plainest, so that a number means the same on every CPU that has it.
const Representation& build_numbered(std::size_t number) {
  constexpr std::size_t most_builds = 5;  // Of one representation: see bits/targets.hpp.
  const std::vector<Representation>& builds = solvers()[number % solvers().size()];
  const std::size_t from_plainest = number / solvers().size() % most_builds;
  return builds.rbegin()[static_cast<long>(std::min(from_plainest, builds.size() - 1))];
}

void require(const std::optional<props::Violation>& broken) {
  if (broken)
    fail(broken->subject + " breaks \"" + broken->law + "\": expected " +
         broken->expected.substr(0, 160) + ", got " + broken->got.substr(0, 160) + '\n' +
         broken->details);
}

Mutator mutator_of(const Board& board, std::size_t solver, unsigned seed) {
  const Size most = build_numbered(solver).max_size;
  return {
      board.to_rows(), seed, {1, 1, most.rows, most.columns, true, /*usual_area=*/48, most_cells}};
}

std::size_t store(const Mutator::Rows& rows, std::size_t solver, char* data, std::size_t most) {
  return encode_board(Board::from_rows(rows), solver).copy(data, most);
}

}  // namespace

// Fuzzing tries one build a run, and a replay all.
void check_input(std::string_view bytes) {
  static const bool every_solver = std::getenv("FRIENDS4_EVERY_SOLVER") != nullptr;
  // The interface costs more than a solver. A prime, so that it meets each solver as often.
  constexpr std::size_t solvers_for_each_interface_check = 17;
  const Board board = decode_board(bytes);
  const std::size_t number = decode_solver(bytes);
  if (every_solver) {
    for (const auto& builds : solvers()) require(props::check_answers(builds, board));
  } else {
    require(props::check_answers({&build_numbered(number), 1}, board));
  }
  if (every_solver || number % solvers_for_each_interface_check == 0)
    require(props::check_interface(board));
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const auto side = [&] { return static_cast<int>(2 + random() % 31); };
  const std::size_t solver = random() % 4 == 0 ? random() % 256 : decode_solver({data, size});
  const Board board = random() % 32 == 0 ? Workload("deep").board({side(), side()}, seed)
                                         : decode_board({data, size});
  return store(mutator_of(board, solver, static_cast<unsigned>(random())).mutated(), solver, data,
               most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* first, std::size_t first_size,
                                                 const char* second, std::size_t second_size,
                                                 char* out, std::size_t most, unsigned seed) {
  const std::size_t solver = decode_solver({first, first_size});
  const Mutator::Rows other = decode_board({second, second_size}).to_rows();
  return store(mutator_of(decode_board({first, first_size}), solver, seed).crossed(other), solver,
               out, most);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace friends4::fuzz
