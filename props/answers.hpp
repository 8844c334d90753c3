// Checks the library against the model. The properties and the fuzzers both use these checks.
#pragma once

#include <friends4/friends4.hpp>

namespace friends4::props {

struct Violation {
  std::string law;
  std::string subject = {};  ///< What breaks the law, such as "simd@AVX2" or "mine.py".
  std::string expected = {};
  std::string got = {};
  std::string details = {};  ///< Says where it first goes wrong.
  std::string cause = {};    ///< The kind of failure, such as "crashed". Shrinking preserves it.
  std::optional<Board> board = {};  ///< The search sets this, if one board shows the violation.
};

/// A kernel breaks this law by throwing.
inline constexpr const char* valid_result_law = "the result is a valid board";
inline constexpr const char* answer_law = "the answer equals the model's";
inline constexpr const char* batch_law = "a batch gives each board its own answer";

/// Returns the builds that `--using` names, or all if `names` is empty. Throws on a wrong name.
std::vector<Representation> select_builds(const std::vector<std::string>& names);

/// These list instruction sets, such as "AVX2": those this CPU can run, and those not in `checked`.
std::vector<std::string> usable_instruction_sets();
std::vector<std::string> instruction_sets_besides(const std::vector<std::string>& checked);

/// Compares each solver's counts and board with the model's, at the end and halfway.
std::optional<Violation> check_answers(std::span<const Representation> solvers, const Board& board,
                                       int max_rounds = all_rounds);

/// Writes an outcome as "14 removed in 2 rounds".
std::string outcome_text(Outcome outcome);

/// Checks the rest of the library: printing and parsing, `next_round`, `solution`, and each build
/// of the conversions from and to rows.
std::optional<Violation> check_interface(const Board& board);

/// Makes invalid calls, such as with damaged rows. Returns the broken law, or null if all throw.
const char* broken_refusal_law(const Board& board);

/// Mixes the board with random others. It is also their seed, so these three see the same batch.
std::vector<Board> batch_around(const Board& board);
std::string describe_batch(const Board& board);
/// Solves that batch on threads and in each build, and compares the answers with the model's.
std::optional<Violation> check_batch(const Board& board);

/// These do the work of `to_rows` and `from_rows` a cell at a time. The library's own are under
/// test, and are slow in a fuzzer.
std::vector<std::string> plain_rows(const Board& board);
std::vector<Cell> plain_cells(const std::vector<std::string>& rows);

/// Hashes the board into a seed for a check's random choices, so that the board alone replays it.
unsigned seed_from_board(const Board& board);

/// Joins the rows as "AB/CD".
std::string one_line(const std::vector<std::string>& rows);

}  // namespace friends4::props
