// Checks falling. Each block's 5-bit colour is the row where it starts, so a misplaced block shows.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/support/mapped.hpp"
#include "exhaustive.hpp"
#include "falls.hpp"
#include "props/enumeration.hpp"

namespace friends4::props {
namespace {

constexpr int half_height = 16;
constexpr std::uint32_t half_patterns = 1 << half_height;
constexpr std::size_t batch_size = ColumnWords().size();

/// Works out the right fall: stacks the blocks whose bits are set in `rows` in an empty column.
void stack_rows(Columns& columns, std::size_t column, std::uint32_t rows) {
  for (int row = 0, height = 0; row < 2 * half_height; ++row) {
    if ((rows >> row & 1) == 0) continue;
    for (std::size_t plane = 0; plane < columns.planes.size(); ++plane)
      columns.planes[plane][column] |= (row >> plane & 1U) << height;
    columns.blocks[column] |= 1U << height++;
  }
}

/// Returns the holes that have no hole directly above or below them.
std::uint32_t single_holes(std::uint32_t holes) { return holes & ~(holes << 1) & ~(holes >> 1); }

std::string describe_column(const Columns& columns, std::size_t column) {
  std::string text;
  for (int height = 0; height < 32 - std::countl_zero(columns.blocks[column]); ++height) {
    std::uint32_t row = 0;
    for (std::size_t plane = 0; plane < columns.planes.size(); ++plane)
      row |= (columns.planes[plane][column] >> height & 1) << plane;
    text += fmt::format("{} ", row);
  }
  return "rows " + text + "from the floor up";
}

/// Compares the methods with `stack_rows`. A fallen column is its fallen lower half with
/// its fallen upper half on top, so a table of 2^16 upper halves gives all 2^32 right results.
class FallCheck {
 public:
  explicit FallCheck(std::vector<FallMethod> methods) : methods_(std::move(methods)) {
    for (std::size_t column = 0; column < batch_size; ++column) stack_rows(full_, column, ~0U);
    for (std::uint32_t holes = 0; holes < half_patterns; ++holes)
      stack_rows(upper_halves_[holes / batch_size], holes % batch_size, ~holes << half_height);
  }

  /// Checks one pattern of the lower half with every pattern of the upper half.
  [[nodiscard]] std::optional<Violation> check(std::size_t lower_pattern) const {
    const auto lower_holes = static_cast<std::uint32_t>(lower_pattern);
    Columns lower{};
    stack_rows(lower, 0, ~lower_holes % half_patterns);
    // `%` keeps the low 15 rows. A hole in the 16th is not single if the upper half continues it.
    const bool has_single_hole = single_holes(lower_holes) % (half_patterns / 2) != 0;
    for (std::size_t batch = 0; batch < upper_halves_.size(); ++batch) {
      ColumnWords holes;
      for (std::size_t column = 0; column < batch_size; ++column)
        holes[column] =
            static_cast<std::uint32_t>(batch * batch_size + column) << half_height | lower_holes;
      const Columns right = stacked(lower, upper_halves_[batch]);
      for (const FallMethod& method : methods_) {
        if (has_single_hole && !method.handles_single_holes) continue;
        if (std::optional<Violation> wrong = check_method(method, holes, right)) return wrong;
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

  // Has the method close 32 patterns of holes, and compares the result with `right`. The loops have
  // no branches, so they vectorise. A pattern that it cannot handle is zeroed, and then ignored.
  [[nodiscard]] std::optional<Violation> check_method(const FallMethod& method,
                                                      const ColumnWords& holes,
                                                      const Columns& right) const {
    ColumnWords safe_holes = holes;
    if (!method.handles_single_holes) {
      for (std::uint32_t& pattern : safe_holes) pattern = single_holes(pattern) == 0 ? pattern : 0;
    }
    Columns got = full_;
    method.close(got, safe_holes);

    ColumnWords wrong_bits;
    std::uint32_t any_wrong = 0;
    for (std::size_t column = 0; column < batch_size; ++column) {
      std::uint32_t bits = got.blocks[column] ^ right.blocks[column];
      for (std::size_t plane = 0; plane < got.planes.size(); ++plane)
        bits |= (got.planes[plane][column] ^ right.planes[plane][column]) & right.blocks[column];
      wrong_bits[column] = safe_holes[column] == holes[column] ? bits : 0;
      any_wrong |= wrong_bits[column];
    }
    if (any_wrong == 0) return std::nullopt;
    const std::size_t column = std::ranges::max_element(wrong_bits) - wrong_bits.begin();
    return Violation{
        "every pattern of holes closes", method.builds.front(), describe_column(right, column),
        describe_column(got, column),
        fmt::format("({}) falls wrongly on the holes {:#010x}", method.name, holes[column])};
  }

  std::vector<FallMethod> methods_;
  Columns full_{};  // Columns with no holes.
  std::vector<Columns> upper_halves_{half_patterns / batch_size};
};

}  // namespace

Report check_every_fall(const std::vector<Representation>& builds, support::Shard shard) {
  const auto is_used_by_a_build = [&](const FallMethod& method) {
    return std::ranges::find_first_of(builds, method.builds, {}, &Representation::name) !=
           builds.end();
  };
  const std::vector<FallMethod> methods = filtered(fall_methods_on_this_cpu(), is_used_by_a_build);
  if (methods.empty())
    throw std::invalid_argument("--exhaustive checks vector code, which these have none of");
  const FallCheck checker(methods);
  const auto passes = [&](std::size_t lower_pattern) { return !checker.check(lower_pattern); };
  Report report;
  if (const auto failing = find_failing_number("falling", half_patterns, passes, shard)) {
    const Violation& wrong = report.failure.emplace(checker.check(*failing).value());
    report.document.say(
        fmt::format("FAILED: {} {}, where bit 0 is the floor.", wrong.subject, wrong.details));
    report.document.quote(draw_failure(wrong));
  } else {
    report.document.say(fmt::format("Passed: {} ways to fall, on {} patterns of holes.",
                                    methods.size(), shard.share_of(half_patterns) * half_patterns));
  }
  return report;
}

}  // namespace friends4::props
