// Helpers for short lists, beside `mapped`.
#pragma once

#include <algorithm>

#include "core/support/mapped.hpp"

namespace friends4::bench {

/// Returns the items for which a function, or a pointer to a member, is true.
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

}  // namespace friends4::bench
