/// Whether a square may have its left half in `count` columns from `first` on. It takes the
/// cells as one long line, so empty ones and the seams between columns can give a false alarm.
HWY_INLINE bool may_have_square(Cells board, int first, int count) {
  const LineTag tag;
  const std::size_t rows = board.size.rows;
  const Cell* cells = board.data + first * rows;
  const Cell* const last = board.data + std::min(first + count, board.size.columns - 1) * rows;
  const auto unlike = [=](const Cell* at) HWY_ATTR {  // 0 at a square's lower left cell.
    const auto own = hn::LoadU(tag, at);
    return hn::Or(
        hn::Or(hn::Xor(own, hn::LoadU(tag, at + 1)), hn::Xor(own, hn::LoadU(tag, at + rows))),
        hn::Xor(own, hn::LoadU(tag, at + rows + 1)));
  };
  if (cells == last) return false;  // The last column has no neighbour to read.
  auto least = hn::Set(tag, 1);
  for (; last - cells > static_cast<std::ptrdiff_t>(hn::Lanes(tag)); cells += hn::Lanes(tag))
    least = hn::Min(least, unlike(cells));
  least = hn::IfThenElse(hn::FirstN(tag, last - cells), hn::Min(least, unlike(cells)), least);
  return !hn::AllFalse(tag, hn::Eq(least, hn::Zero(tag)));
}
