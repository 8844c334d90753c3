// Bytes decode to a valid board. All solvers must agree with the model, and keep the laws.
#include <iterator>
#include <sstream>

#include "fuzz/board_bytes.hpp"
#include "props/laws.hpp"
#include "target.hpp"

namespace friends4::fuzz {

namespace {

// `fuzz --using` sets this, since libFuzzer passes a target no options.
std::vector<std::string> names_to_use() {
  const char* const names = std::getenv("FRIENDS4_USING");
  std::istringstream words(names != nullptr ? names : "");
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

void check_input(std::string_view bytes) {
  const Board board = decode_board(bytes);
  static const std::vector<Representation> chosen =
      props::select(props::subjects(), names_to_use());
  const std::span solvers(chosen);
  // The laws take a dozen solves, so each input tries them on one solver only.
  constexpr int stepped_rounds = 3;
  for (const std::optional<props::Violation>& broken :
       {props::check_answers(solvers, board),
        props::check_laws(solvers.subspan(decode_solver(bytes) % solvers.size(), 1), board,
                          stepped_rounds),
        props::check_interface(board)}) {
    if (broken)
      fail(broken->subject + " breaks \"" + broken->law + "\": expected " + broken->expected +
           ", got " + broken->got);
  }
}

}  // namespace friends4::fuzz
