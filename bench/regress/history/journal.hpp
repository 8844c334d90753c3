#pragma once

#include "bench/regress/compare/verdict.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {

/// The comparisons so far, for a run that is started again. A finished run leaves none, since the
/// point is to measure now.
class Journal {
 public:
  explicit Journal(std::filesystem::path file);

  [[nodiscard]] std::optional<std::vector<Change>> recall(const std::string& key) const;
  void record(const std::string& key, const std::vector<Change>& changes);
  void finish() const;

 private:
  std::filesystem::path file_;
  support::Json entries_ = support::Json::object();
};

}  // namespace friends4::bench
