/// Whether a square may have its left half in `count` columns from `first` on. It takes the
/// cells as one long line, so empty ones and the seams between columns can give a false alarm.
HWY_INLINE bool may_have_square(Cells board, int first, int count) {
  const std::size_t rows = board.size.rows;
  const Cell* cells = board.data + first * rows;
  const Cell* const last = board.data + std::min(first + count, board.size.columns - 1) * rows;
  const auto corners = [rows](const Cell* at) HWY_ATTR {
    const Strip own = Strip::load(at);
    return equal(own, Strip::load(at + 1)) & equal(own, Strip::load(at + rows)) &
           equal(own, Strip::load(at + rows + 1));
  };
  Strip found = Strip::filled(0);
  for (; last - cells > Strip::height; cells += Strip::height) found = found | corners(cells);
  return (found.bits() | (corners(cells).bits() & lowest_rows(static_cast<int>(last - cells)))) !=
         0;
}
