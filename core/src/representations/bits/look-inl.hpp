/// Whether a square may have its left half in the `count` columns from `first` on. It scans them as
/// one flat array, so empty cells and the seams between columns can give a false positive.
HWY_INLINE bool may_have_square(Cells board, int first, int count) {
  const ByteTag tag;
  const std::size_t rows = board.size.rows;
  const Cell* cells = board.data + first * rows;
  const Cell* const end = board.data + std::min(first + count, board.size.columns - 1) * rows;
  const auto differences = [=](const Cell* at) HWY_ATTR {  // 0 at a square's lower left cell.
    const auto corner = hn::LoadU(tag, at);
    return hn::Or(
        hn::Or(hn::Xor(corner, hn::LoadU(tag, at + 1)), hn::Xor(corner, hn::LoadU(tag, at + rows))),
        hn::Xor(corner, hn::LoadU(tag, at + rows + 1)));
  };
  if (cells == end) return false;  // The last column has no neighbour to read.
  auto least = hn::Set(tag, 1);  // The least difference so far, so a lane with 0 has met a square.
  for (; end - cells > static_cast<std::ptrdiff_t>(hn::Lanes(tag)); cells += hn::Lanes(tag))
    least = hn::Min(least, differences(cells));
  // The last vector may reach past `end`, and those lanes do not count.
  least = hn::IfThenElse(hn::FirstN(tag, end - cells), hn::Min(least, differences(cells)), least);
  return !hn::AllFalse(tag, hn::Eq(least, hn::Zero(tag)));
}
