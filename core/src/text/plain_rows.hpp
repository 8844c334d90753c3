#pragma once

#include <friends4/board.hpp>

#include <optional>
#include <vector>

#include "source.hpp"

namespace friends4::text {

/// The fast path: two or more equal rows of capitals, up to a blank line or the end. For any other
/// text it reads nothing, and leaves the reading and the errors to the tolerant path.
std::optional<Board> read_plain_rows(Source& source, std::vector<Cell>& scratch);

}  // namespace friends4::text
