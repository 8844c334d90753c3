#include "board_input.hpp"

#include <friends4/text.hpp>

#include <unistd.h>

#include <iostream>

#include "core/support/files.hpp"
#include "core/support/terminal.hpp"

namespace friends4::cli {

BoardInput::BoardInput(const std::string& file) : name_(file == "-" ? "standard input" : file) {
  if (file != "-") {
    file_ = support::open_file(file);
  } else if (isatty(STDIN_FILENO) != 0) {
    support::note("Type or paste boards, then press Ctrl-D.");
  }
}

std::istream& BoardInput::stream() { return file_.is_open() ? file_ : std::cin; }

void for_each_board(const std::string& file, const std::function<void(Board)>& use) {
  BoardInput input(file);
  BoardReader reader(input.stream(), input.name());
  while (std::optional<Board> board = reader.next()) use(std::move(*board));
}

}  // namespace friends4::cli
