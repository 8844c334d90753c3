// List operations that return a vector. clang 14 rejects std::views.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace friends4 {

/// Applies a function, or a pointer to a member, to each item.
template <class Items, class Function>
auto mapped(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

template <class Item, class Predicate>
std::vector<Item> filtered(std::vector<Item> items, Predicate keeps) {
  std::erase_if(items, std::not_fn(keeps));
  return items;
}

/// Returns the item that has the same `key` as `item`. If there is none, it appends `item`.
template <class Item, class Key = std::identity>
Item& find_or_add(std::vector<Item>& items, const Item& item, Key key = {}) {
  const auto found = std::ranges::find(items, std::invoke(key, item), key);
  return found != items.end() ? *found : items.emplace_back(item);
}

template <class Base, class Items>
std::vector<Base*> addresses_of(Items& items) {
  std::vector<Base*> addresses;
  addresses.reserve(items.size());
  for (auto& item : items) addresses.push_back(&item);
  return addresses;
}

}  // namespace friends4
