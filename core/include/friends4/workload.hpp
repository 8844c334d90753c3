#pragma once

#include <friends4/board.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace friends4 {

/// A family of boards:
///   random-K     uniform over the first K letters, 1 to 26
///   random-RMAF  uniform over the letters given
///   deep         one square a round, for nearly as many rounds as the size allows
class Workload {
 public:
  /// For an unknown name it throws std::invalid_argument, which lists the valid ones.
  explicit Workload(std::string_view name);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Board number `index` of the seed's series: the same with every compiler and library.
  [[nodiscard]] Board board(Size size, std::uint64_t seed, std::uint64_t index = 0) const;

 private:
  std::string name_;
  std::vector<Cell> colours_;  // Empty for `deep`.
};

std::vector<Workload> default_workloads();

/// The number of rounds that every `deep` board of this size takes.
int deep_rounds(Size size);

}  // namespace friends4
