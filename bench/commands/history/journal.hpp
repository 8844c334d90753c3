#pragma once

#include <fmt/format.h>

#include "bench/measure/verdict.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {

/// The comparisons so far, for a run that is started again. A finished run leaves none, since the
/// point is to measure now.
class Journal {
 public:
  explicit Journal(std::filesystem::path file) : file_(std::move(file)) {
    if (!std::filesystem::exists(file_)) return;
    entries_ = support::Json::parse(support::read_file(file_));
    support::note(fmt::format("Resuming with {} measurements", entries_.size()));
  }

  [[nodiscard]] std::optional<std::vector<Change>> recall(const std::string& key) const {
    if (!entries_.contains(key)) return std::nullopt;
    return mapped(entries_[key], from_entry);
  }

  void record(const std::string& key, const std::vector<Change>& changes) {
    entries_[key] = mapped(changes, to_entry);
    support::write_file(file_, entries_.dump());
  }

  void finish() const { std::filesystem::remove(file_); }

 private:
  static support::Json to_entry(const Change& each) {
    support::Json entry{{"name", each.name}, {"verdict", each.verdict}, {"gap", each.gap}};
    constexpr double for_infinity = 1e9;  // JSON has none.
    if (const std::optional<Estimate>& change = each.change)
      entry["change"] = {change->value, change->low, std::min(change->high, for_infinity)};
    return entry;
  }

  static Change from_entry(const support::Json& entry) {
    Change each{entry["name"], entry["verdict"]};
    each.gap = entry["gap"];
    if (entry.contains("change")) {
      const support::Json& change = entry["change"];
      each.change = {change[0], change[1], change[2]};
    }
    return each;
  }

  std::filesystem::path file_;
  support::Json entries_ = support::Json::object();
};

}  // namespace friends4::bench
