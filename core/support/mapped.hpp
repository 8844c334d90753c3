#pragma once

#include <functional>
#include <vector>

namespace friends4 {

/// Applies a function, or a pointer to a member, to each item. clang 14 rejects std::views.
template <class Items, class Function>
auto mapped(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

template <class Base, class Items>
std::vector<Base*> addresses_of(Items& items) {
  std::vector<Base*> addresses;
  addresses.reserve(items.size());
  for (auto& item : items) addresses.push_back(&item);
  return addresses;
}

}  // namespace friends4
