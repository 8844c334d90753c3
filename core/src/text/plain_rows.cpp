#include "characters.hpp"
#include "core/src/cells.hpp"
#include "source.hpp"

namespace friends4::text {

PlainRows find_plain_rows(std::string_view text) {
  const std::size_t stride = text.substr(0, max_side + 2).find('\n') + 1;
  if (stride < 2) return {};
  const bool crlf = text[stride - 2] == '\r';
  PlainRows found{.size = {0, static_cast<int>(stride) - (crlf ? 2 : 1)}, .stride = stride};
  for (; text.size() >= stride && is_upper(text[0]) && found.size.rows < max_side;
       ++found.size.rows) {
    if (text[stride - 1] != '\n' || (crlf && text[stride - 2] != '\r')) return {};
    text.remove_prefix(stride);
  }
  found.may_go_on = text.size() < stride;
  const bool ends = text.empty() || is_one_of(text[0], "\r\n");
  if (!ends || found.size.rows < 2 || found.size.columns > max_side) found.size = {};
  return found;
}

bool PlainRows::read(std::string_view text, Board& board) const {
  return size.rows != 0 &&
         best_rows_build().from_text(text.data(), stride, size, BoardWriter::write(board, size));
}

}  // namespace friends4::text
