#include "board_target.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "fuzz/boards/board_bytes.hpp"
#include "fuzz/boards/mutator.hpp"

namespace friends4::fuzz {
namespace {

[[gnu::constructor]] void describe_on_request() {
  if (std::getenv("FRIENDS4_DESCRIBE") == nullptr) return;
  std::printf("takes boards, in bytes up to %zu\n", static_cast<std::size_t>(longest_input));
  std::fflush(stdout);
}

std::string family_of(const std::string& build) { return build.substr(0, build.find('@')); }

/// The builds of each representation. libFuzzer passes a target no options, hence the variable.
const std::vector<std::vector<Representation>>& solvers() {
  static const auto groups = [] {
    const char* const names = std::getenv("FRIENDS4_USING");
    std::istringstream words(names != nullptr ? names : "");
    std::vector<std::vector<Representation>> all;
    for (const Representation& build :
         props::select_builds({std::istream_iterator<std::string>(words), {}})) {
      const std::string family = family_of(build.name);
      if (all.empty() || family_of(all.back()[0].name) != family) all.emplace_back();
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

// The input's own build comes first, so that another one's fault does not hide its own. But `auto`
// stays last: its faults are those of the kernels that it calls.
std::vector<Representation> every_build(const Representation& own) {
  std::vector<Representation> all;
  for (const auto& builds : solvers()) all.insert(all.end(), builds.begin(), builds.end());
  std::stable_partition(all.begin(), all.end(), [&](const Representation& each) {
    return each.name == own.name && own.name != "auto";
  });
  return all;
}

// A fault in several builds of one representation is one finding.
void require(const std::optional<props::Violation>& broken) {
  if (!broken) return;
  fail(family_of(broken->subject) + " breaks \"" + broken->law + "\": in " + broken->subject +
       ", expected " + broken->expected.substr(0, 160) + ", got " + broken->got.substr(0, 160) +
       '\n' + broken->details);
}

Mutator mutator_of(const Board& board, std::size_t solver, unsigned seed) {
  const Size most = build_numbered(solver).max_size;
  return {props::plain_rows(board),
          seed,
          {1, 1, most.rows, most.columns, true, /*usual_area=*/48, most_cells}};
}

std::size_t store(const Mutator::Rows& rows, std::size_t solver, char* data, std::size_t most) {
  const Size size{static_cast<int>(rows.size()), static_cast<int>(rows[0].size())};
  return encode_cells(size, props::plain_cells(rows), solver).copy(data, most);
}

}  // namespace

void check_input(std::string_view bytes) {
  static const bool is_replay = std::getenv("FRIENDS4_EVERY_SOLVER") != nullptr;
  constexpr std::size_t runs_for_each_thorough_one = 32;
  const Representation& own = build_numbered(decode_solver(bytes));
  if (is_replay) return require(check_board({decode_board(bytes), every_build(own), true}));
  const bool thorough = std::hash<std::string_view>()(bytes) % runs_for_each_thorough_one == 0;
  require(check_board({decode_board(bytes), {&own, 1}, thorough}));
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
  const Mutator::Rows other = props::plain_rows(decode_board({second, second_size}));
  return store(mutator_of(decode_board({first, first_size}), solver, seed).crossed(other), solver,
               out, most);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace friends4::fuzz
