#include "journal.hpp"

#include <fmt/core.h>

#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

using support::Json;

Json to_entry(const Change& each) {
  Json entry{{"name", each.name}, {"verdict", each.verdict}, {"gap", each.gap}};
  constexpr double for_infinity = 1e9;  // JSON has none.
  if (const std::optional<Estimate>& change = each.change)
    entry["change"] = {change->value, change->low, std::min(change->high, for_infinity)};
  return entry;
}

Change from_entry(const Json& entry) {
  Change each{entry["name"], entry["verdict"]};
  each.gap = entry["gap"];
  if (entry.contains("change")) {
    const Json& change = entry["change"];
    each.change = {change[0], change[1], change[2]};
  }
  return each;
}

}  // namespace

Journal::Journal(std::filesystem::path file) : file_(std::move(file)) {
  if (!std::filesystem::exists(file_)) return;
  entries_ = Json::parse(support::read_file(file_));
  support::note(fmt::format("Resuming with {} measurements", entries_.size()));
}

std::optional<std::vector<Change>> Journal::recall(const std::string& key) const {
  if (!entries_.contains(key)) return std::nullopt;
  std::vector<Change> changes;
  for (const Json& entry : entries_[key]) changes.push_back(from_entry(entry));
  return changes;
}

void Journal::record(const std::string& key, const std::vector<Change>& changes) {
  Json& entries = entries_[key] = Json::array();
  for (const Change& each : changes) entries.push_back(to_entry(each));
  support::write_file(file_, entries_.dump());
}

void Journal::finish() const { std::filesystem::remove(file_); }

}  // namespace friends4::bench
