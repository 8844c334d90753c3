// The library against the model. The properties and the fuzzers both check this.
#pragma once

#include <friends4/friends4.hpp>

#include <optional>
#include <span>
#include <string>

namespace friends4::props {

struct Violation {
  std::string law;
  std::string subject = {};
  std::string expected = {};
  std::string got = {};
  std::string details = {};  ///< Where it first goes wrong.
  std::string cause = {};    ///< Shrinking keeps it, or it could slip to another fault.
};

/// The law that a kernel breaks by throwing.
inline constexpr const char* result_is_valid = "the result is a valid board";

/// The builds of those that `--using` names, or all if it names none. Throws on a wrong name.
std::vector<Representation> select_builds(const std::vector<std::string>& names);

/// Of those that the library can have: "AVX2". The second has those that a check did not run.
std::vector<std::string> usable_instruction_sets();
std::vector<std::string> instruction_sets_besides(const std::vector<std::string>& checked);

/// Removed, rounds and what is left equal the model's, at the end and halfway.
std::optional<Violation> check_answers(std::span<const Representation> solvers, const Board& board,
                                       int max_rounds = all_rounds);

/// "14 removed in 2 rounds"
std::string show(Outcome outcome);

/// The rest of the library: printing and parsing, `next_round`, `solution`,
/// and the paths from and to rows in each of their builds.
std::optional<Violation> check_interface(const Board& board);

/// Its part that makes wrong calls from the board. The law that is broken, or null.
const char* broken_refusal(const Board& board);

/// This board among unlike ones, which follow from its cells.
std::vector<Board> batch_round(const Board& board);
std::string describe_batch(const Board& board);
/// That batch, on threads and in each build.
std::optional<Violation> check_batch(const Board& board);
inline constexpr const char* batch_law = "a batch gives each board its own answer";

/// `to_rows` and `from_rows`, a cell at a time. Those two are on trial themselves, and in a fuzzer
/// they are slow.
std::vector<std::string> plain_rows(const Board& board);
std::vector<Cell> plain_cells(const std::vector<std::string>& rows);

/// For a check that needs more than a board, so that the board alone replays it.
unsigned seed_of(const Board& board);

/// Such as "AB/CD".
std::string one_line(const std::vector<std::string>& rows);

}  // namespace friends4::props
