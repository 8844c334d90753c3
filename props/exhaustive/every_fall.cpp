// Each block carries the number of its row in the five planes, so any block out of place shows.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "exhaustive.hpp"
#include "falls.hpp"
#include "props/enumeration.hpp"

namespace friends4::props {
namespace {

constexpr int half_height = 16;
constexpr std::uint32_t half_patterns = 1 << half_height;
constexpr std::size_t batch_size = ColumnWords().size();

/// Falls in the plainest way: it stacks the rows whose bits are set in `rows`, one by one.
void stack_rows(Columns& columns, std::size_t column, std::uint32_t rows) {
  for (int row = 0, height = 0; row < 2 * half_height; ++row) {
    if ((rows >> row & 1) == 0) continue;
    for (std::size_t plane = 0; plane < columns.planes.size(); ++plane)
      columns.planes[plane][column] |= (row >> plane & 1U) << height;
    columns.blocks[column] |= 1U << height++;
  }
}

/// Returns the holes that have no hole directly above or below them.
std::uint32_t lone_holes(std::uint32_t holes) { return holes & ~(holes << 1) & ~(holes >> 1); }

std::string row_numbers(const Columns& columns, std::size_t column) {
  std::string text;
  for (int height = 0; height < 32 - std::countl_zero(columns.blocks[column]); ++height) {
    std::uint32_t row = 0;
    for (std::size_t plane = 0; plane < columns.planes.size(); ++plane)
      row |= (columns.planes[plane][column] >> height & 1) << plane;
    text += fmt::format("{} ", row);
  }
  return "rows " + text + "from the floor up";
}

/// A fallen column is its fallen lower half with its fallen upper half on top.
/// So the right results of 2^16 upper halves serve for all 2^32 patterns.
class FallCheck {
 public:
  explicit FallCheck(std::vector<Fall> falls) : falls_(std::move(falls)) {
    for (std::size_t column = 0; column < batch_size; ++column) stack_rows(full_, column, ~0U);
    for (std::uint32_t holes = 0; holes < half_patterns; ++holes)
      stack_rows(upper_halves_[holes / batch_size], holes % batch_size, ~holes << half_height);
  }

  /// Checks one pattern of the lower half with every pattern of the upper half.
  [[nodiscard]] std::optional<Violation> check(std::size_t number) const {
    const auto lower_holes = static_cast<std::uint32_t>(number);
    Columns lower{};
    stack_rows(lower, 0, ~lower_holes % half_patterns);
    // A hole in the half's top row is not surely lone, since the upper half may continue it.
    const bool surely_lone = lone_holes(lower_holes) % (half_patterns / 2) != 0;
    for (std::size_t batch = 0; batch < upper_halves_.size(); ++batch) {
      ColumnWords holes;
      for (std::size_t column = 0; column < batch_size; ++column)
        holes[column] =
            static_cast<std::uint32_t>(batch * batch_size + column) << half_height | lower_holes;
      const Columns right = stacked(lower, upper_halves_[batch]);
      for (const Fall& fall : falls_) {
        if (surely_lone && !fall.takes_lone_holes) continue;
        if (std::optional<Violation> wrong = check_batch(fall, holes, right)) return wrong;
      }
    }
    return std::nullopt;
  }

 private:
  /// Puts each column of `upper` on top of the first column of `lower`.
  static Columns stacked(const Columns& lower, Columns upper) {
    const int height = std::popcount(lower.blocks[0]);
    for (std::size_t plane = 0; plane < upper.planes.size(); ++plane) {
      for (std::uint32_t& bits : upper.planes[plane])
        bits = bits << height | lower.planes[plane][0];
    }
    for (std::uint32_t& bits : upper.blocks) bits = bits << height | lower.blocks[0];
    return upper;
  }

  // The loops have no branch on any column, so that the compiler vectorises them.
  [[nodiscard]] std::optional<Violation> check_batch(const Fall& fall, const ColumnWords& holes,
                                                     const Columns& right) const {
    ColumnWords given = holes;
    if (!fall.takes_lone_holes) {
      for (std::uint32_t& pattern : given) pattern = lone_holes(pattern) == 0 ? pattern : 0;
    }
    Columns got = full_;
    fall.close(got, given);

    ColumnWords wrong;
    std::uint32_t any_wrong = 0;
    for (std::size_t column = 0; column < batch_size; ++column) {
      std::uint32_t bits = got.blocks[column] ^ right.blocks[column];
      for (std::size_t plane = 0; plane < got.planes.size(); ++plane)
        bits |= (got.planes[plane][column] ^ right.planes[plane][column]) & right.blocks[column];
      wrong[column] = given[column] == holes[column] ? bits : 0;
      any_wrong |= wrong[column];
    }
    if (any_wrong == 0) return std::nullopt;
    const std::size_t column = std::ranges::max_element(wrong) - wrong.begin();
    return Violation{
        "every pattern of holes closes", fall.builds.front(), row_numbers(right, column),
        row_numbers(got, column),
        fmt::format("({}) falls wrongly on the holes {:#010x}", fall.way, holes[column])};
  }

  std::vector<Fall> falls_;
  Columns full_{};
  std::vector<Columns> upper_halves_{half_patterns / batch_size};
};

}  // namespace

Report check_every_fall(const std::vector<Representation>& builds, support::Shard shard) {
  std::vector<Fall> falls = all_falls();
  std::erase_if(falls, [&](const Fall& fall) {
    return std::ranges::find_first_of(builds, fall.builds, {}, &Representation::name) ==
           builds.end();
  });
  if (falls.empty())
    throw std::invalid_argument("--exhaustive checks vector code, which these have none of");
  const FallCheck all(falls);
  const auto passes = [&](std::size_t lower_holes) { return !all.check(lower_holes); };
  Report report;
  if (const auto failing = find_failing_number("falling", half_patterns, passes, shard)) {
    const Violation& wrong = report.failure.emplace(all.check(*failing).value());
    report.document.say(
        fmt::format("FAILED: {} {}, where bit 0 is the floor.", wrong.subject, wrong.details));
    report.document.quote(draw_failure(wrong));
  } else {
    report.document.say(fmt::format("Passed: {} ways to fall, on {} patterns of holes.",
                                    falls.size(), shard.share_of(half_patterns) * half_patterns));
  }
  return report;
}

}  // namespace friends4::props
