// Users' solutions as contenders.
#pragma once

#include "programs/files.hpp"
#include "rank/race.hpp"

namespace friends4::bench {

class Solutions {
 public:
  /// Checks each file and builds those that can be ranked. Of the others it prints why not.
  explicit Solutions(const std::vector<std::string>& files);

  [[nodiscard]] bool any_refused() const { return !refused_.empty(); }

  /// Races them among ours. Their code runs only in a child process, under limits.
  [[nodiscard]] std::vector<Timing> race(std::span<const Board> pool, const RacePlan& plan) const;

 private:
  [[nodiscard]] int race_in_child(std::span<const Board> pool, RacePlan plan) const;

  struct Built {
    std::string name;
    std::string library;
  };

  std::optional<programs::ScratchFolder> scratch_;
  std::vector<Built> built_;
  std::vector<Timing> refused_;
};

}  // namespace friends4::bench
