#include <friends4/text.hpp>

#include "characters.hpp"
#include "core/src/cells.hpp"

namespace friends4 {

std::string to_text(const Board& board) {
  // Without its size, a lone row would read as part of a double-spaced board.
  if (board.rows() == 1) return "1 " + std::to_string(board.columns()) + "\n" + letters_of(board);
  return letters_of(board);
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos || !text::is_number(text.substr(0, cross)) ||
      !text::is_number(text.substr(cross + 1))) {
    throw InvalidBoard("'" + std::string(text) +
                       "' is not a size; write ROWSxCOLUMNS, such as 30x30");
  }
  const Size size{text::to_number(text.substr(0, cross)), text::to_number(text.substr(cross + 1))};
  require_valid(size);
  return size;
}

}  // namespace friends4
