#include <friends4/workload.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace friends4 {
namespace {

// SplitMix64. The standard's distributions differ from one library to the next, so none is used.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t index) : state_(mix(mix(seed) + index)) {}

  std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15); }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

std::vector<Cell> random_cells(Size size, std::span<const Cell> colours, Random random) {
  // Each random number gives four cells, from 16 bits each. The last may give three too many.
  std::vector<Cell> cells(size.area() + 3);
  const std::span<Cell> out = cells;
  for (std::size_t first = 0; first < size.area(); first += 4) {
    const std::uint64_t bits = random.next();
    for (std::size_t i = 0; i < 4; ++i) {
      out[first + i] = colours[(((bits >> (16 * i)) & 0xFFFF) * colours.size()) >> 16];
    }
  }
  cells.resize(size.area());
  return cells;
}

// A deep board is a chain of column pairs. Each pair holds a nest of squares, one inside the next.
// Two link blocks (L) lift the pair's right column, so that its nest does not line up. They vanish
// with two more that fall from the next pair, once that pair's nest is gone. Y and Z fill the rest
// in turn, so they never match. Here d goes first, then c, L, b and a:
//
//     Z a L Z
//     Y b L Y
//     a b c c
//     b a d d
//     b L d d
//     a L c c
struct DeepShape {
  int pairs;
  int squares_in_nest;
};

// A link needs a second pair of columns and two spare rows, so a small board has a single nest.
DeepShape deep_shape(Size size) {
  if (size.rows < 2 || size.columns < 2) return {.pairs = 0, .squares_in_nest = 0};
  if (size.rows < 4 || size.columns < 4) return {.pairs = 1, .squares_in_nest = size.rows / 2};
  return {.pairs = size.columns / 2, .squares_in_nest = size.rows / 2 - 1};
}

// Builds the chain that is drawn at `DeepShape`: filler everywhere, then each pair's nest and link.
std::vector<Cell> deep_cells(Size size, Random random) {
  constexpr Cell filler = colour_count - 2;  // Y and Z.
  std::vector<Cell> cells(size.area());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    cells[index] = static_cast<Cell>(filler + index % 2);
  }
  Cell colour = 0;
  // Sets `colour` to a different, random one that is neither a filler nor `avoid`, and returns it.
  const auto draw_colour = [&](Cell avoid) {
    const Cell last = colour;
    while (colour == last || colour == avoid) colour = static_cast<Cell>(random.next() % filler);
    return colour;
  };

  const DeepShape shape = deep_shape(size);
  const std::size_t rows = size.rows;
  const std::size_t nest_height = 2 * static_cast<std::size_t>(shape.squares_in_nest);
  for (int pair = 0; pair < shape.pairs; ++pair) {
    const bool has_link = pair + 1 < shape.pairs;
    Cell* const left = &cells[2 * rows * pair];
    Cell* const right = left + rows;
    for (std::size_t low = 0; low < nest_height / 2; ++low) {
      left[low] = left[nest_height - 1 - low] = draw_colour(colour);
    }
    std::copy_n(left, nest_height, has_link ? right + 2 : right);
    if (has_link) {
      std::fill_n(right, 2, draw_colour(left[0]));         // Half the link, under this nest.
      std::fill_n(right + rows + nest_height, 2, colour);  // The other, on top of the next nest.
    }
  }
  return cells;
}

// Parses a count ("4" is A to D) or distinct capitals ("RMAF"). Returns no colours for other text.
std::vector<Cell> parse_colours(std::string_view text) {
  std::vector<Cell> colours;
  int count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr == end && count >= 1 && count <= colour_count) {
    colours.resize(count);
    std::iota(colours.begin(), colours.end(), Cell{0});
    return colours;
  }
  for (const char letter : text) {
    if (letter < 'A' || letter > 'Z' || std::ranges::count(text, letter) > 1) return {};
    colours.push_back(static_cast<Cell>(letter - 'A'));
  }
  return colours;
}

}  // namespace

Workload::Workload(std::string_view name) : name_(name) {
  constexpr std::string_view prefix = "random-";
  if (name.starts_with(prefix)) colours_ = parse_colours(name.substr(prefix.size()));
  if (colours_.empty() && name != "deep") {
    throw std::invalid_argument("no workload is called '" + name_ +
                                "'; choose random-1 to random-26, random-LETTERS (distinct "
                                "capitals, such as random-RMAF) or deep");
  }
}

Board Workload::board(Size size, std::uint64_t seed, std::uint64_t index) const {
  require_valid(size);
  const Random random(seed, index);
  return Board::from_cells(
      size, colours_.empty() ? deep_cells(size, random) : random_cells(size, colours_, random));
}

std::vector<Workload> default_workloads() {
  return {Workload("random-2"), Workload("random-3"),  Workload("random-4"),
          Workload("random-8"), Workload("random-26"), Workload("deep")};
}

int deep_rounds(Size size) {
  const DeepShape shape = deep_shape(size);
  const int links = std::max(shape.pairs - 1, 0);
  return shape.pairs * shape.squares_in_nest + links;
}

}  // namespace friends4
