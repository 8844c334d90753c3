// A function that only one side has may be new work, or old work under a new name. It is old work
// if its nearest caller on both sides, or another callee of that, has lost as much time.
#include <algorithm>

#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double least_moved = 0.01;

/// One side's times, as fractions of OLD's whole time.
struct FunctionTimes {
  const TimeByStack& stacks;
  TimeByKey own;
  TimeByKey with_callees;

  explicit FunctionTimes(const Profile& profile) : stacks(profile.time.own_stacks) {
    for (const auto& [stack, time] : stacks) {
      own[stack.back()] += time;
      for (const std::string& key : std::set(stack.begin(), stack.end())) with_callees[key] += time;
    }
  }
};

/// A function that only one side has.
struct Unmatched {
  std::string key;
  double time = 0;
  TimeByKey by_caller = {};  // Its time under each nearest caller that both sides have, or "".

  [[nodiscard]] bool is_called_by(const std::string& caller) const {
    return by_caller.contains(caller) && by_caller.at(caller) > time / 5;
  }
  [[nodiscard]] bool shares_caller_with(const Unmatched& other) const {
    return std::ranges::any_of(by_caller, [&](const auto& each) {
      return is_called_by(each.first) && other.is_called_by(each.first);
    });
  }
};

// Returns the functions of `side` that hardly run on the other side, the slowest first.
std::vector<Unmatched> unmatched_in(FunctionTimes& side, FunctionTimes& other) {
  const auto is_shared = [&](const std::string& key) {
    return other.with_callees[key] > side.with_callees[key] / 50;
  };
  std::vector<Unmatched> found;
  for (const auto& [key, own_time] : side.own) {
    if (is_shared(key) || own_time < least_moved) continue;
    found.push_back({key, own_time});
    for (const auto& [stack, time] : side.stacks) {
      if (stack.back() != key) continue;
      const auto caller = std::find_if(stack.rbegin(), stack.rend(), is_shared);
      found.back().by_caller[caller == stack.rend() ? "" : *caller] += time;
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Unmatched::time);
  return found;
}

// Pairs off functions that share a caller, and removes them from both lists. The closest in time go
// first, so that a plain rename does not take the partner of another.
std::vector<MovedTime> take_renames(std::vector<Unmatched>& gone, std::vector<Unmatched>& fresh) {
  std::multimap<double, MovedTime> closest_first;
  for (const Unmatched& from : gone) {
    for (const Unmatched& to : fresh) {
      const double distance = std::abs(std::log(to.time / from.time));
      if (distance < std::log(4) && from.shares_caller_with(to))
        closest_first.emplace(distance, MovedTime{from.key, to.key, std::min(from.time, to.time)});
    }
  }
  std::vector<MovedTime> renames;
  for (const auto& [distance, move] : closest_first) {
    const auto from = std::ranges::find(gone, move.from, &Unmatched::key);
    const auto to = std::ranges::find(fresh, move.to, &Unmatched::key);
    if (from == gone.end() || to == fresh.end()) continue;
    renames.push_back(move);
    gone.erase(from);
    fresh.erase(to);
  }
  return renames;
}

// Moves each function into a caller that spends at least half of its time itself on the other side.
std::vector<MovedTime> moves_into_callers(const std::vector<Unmatched>& functions,
                                          FunctionTimes& side, FunctionTimes& other) {
  std::vector<MovedTime> moves;
  for (const Unmatched& each : functions) {
    for (const auto& [caller, time] : each.by_caller) {
      const double surplus = other.own[caller] - side.own[caller];
      if (!each.is_called_by(caller) || surplus < each.time / 2) continue;
      moves.push_back({each.key, caller, std::min(surplus, each.time)});
      side.own[caller] += each.time;
      break;
    }
  }
  return moves;
}

// Gives the function `from` and its lines the key of `to`. Their names replace any that are there.
void merge_into(Profile& profile, const std::string& from, const std::string& to) {
  const auto rekey = [&](auto& parts, auto merge) {
    for (const auto& [key, value] : std::map(parts)) {
      if (function_of(key) != from) continue;
      parts.erase(key);
      merge(parts[to + key.substr(from.size())], value);
    }
  };
  for (TimeBatch& batch : profile.time.batches)
    rekey(batch.parts, [](double& sum, double time) { sum += time; });
  rekey(profile.time.names, [](std::string& name, const std::string& own) { name = own; });
  rekey(profile.counted.parts, [](CountedPart& sum, CountedPart part) {
    part.counts.add(sum.counts);
    sum = part;
  });
}

std::set<std::string> function_keys(const Profile& profile) {
  std::set<std::string> keys;
  for (const auto& [key, part] : profile.counted.parts) keys.insert(function_of(key));
  for (const auto& [key, name] : profile.time.names) keys.insert(function_of(key));
  return keys;
}

}  // namespace

// A key is the function's bare name and its file, so namesakes in one file have one key already.
void merge_namesakes(ProfilePair& pair) {
  const std::set<std::string> before = function_keys(pair.before);
  const std::set<std::string> after = function_keys(pair.after);
  for (const std::string& key : before) {
    const auto namesake = std::ranges::find_if(after, [&](const std::string& other) {
      return !before.contains(other) && other.starts_with(key.substr(0, key.find(' ')) + ' ');
    });
    if (!after.contains(key) && namesake != after.end()) merge_into(pair.before, key, *namesake);
  }
}

std::vector<MovedTime> merge_moved_functions(ProfilePair& pair) {
  FunctionTimes before(pair.before);
  FunctionTimes after(pair.after);
  std::vector<Unmatched> gone = unmatched_in(before, after);
  std::vector<Unmatched> fresh = unmatched_in(after, before);
  std::vector<MovedTime> from_gone = take_renames(gone, fresh);
  std::ranges::move(moves_into_callers(gone, before, after), std::back_inserter(from_gone));

  auto old_names = pair.before.time.names;
  auto new_names = pair.after.time.names;
  std::vector<MovedTime> named;
  for (const MovedTime& each : from_gone) {
    named.push_back({old_names[each.from], new_names[each.to], each.part});
    merge_into(pair.before, each.from, each.to);
  }
  for (const MovedTime& each : moves_into_callers(fresh, after, before)) {
    named.push_back({old_names[each.to], new_names[each.from], each.part});
    merge_into(pair.after, each.from, each.to);
  }
  return named;
}

}  // namespace friends4::bench
