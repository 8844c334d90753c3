#include "programs/board_files.hpp"

#include <friends4/text.hpp>

#include <unistd.h>

#include <iostream>

#include "programs/files.hpp"
#include "programs/terminal.hpp"

namespace friends4::programs {

void for_each_board(const std::string& file, const std::function<void(Board)>& use) {
  const bool standard = file == "-";
  if (standard && isatty(STDIN_FILENO) != 0) note("Type or paste boards, then press Ctrl-D.");
  std::ifstream opened = standard ? std::ifstream() : open_file(file);
  BoardReader reader(standard ? std::cin : opened, standard ? "standard input" : file);
  while (std::optional<Board> board = reader.next()) use(std::move(*board));
}

}  // namespace friends4::programs
