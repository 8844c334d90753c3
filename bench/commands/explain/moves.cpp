// A function that only one side has may be new work, or old work under another name. This finds
// two kinds of old work: a renamed function, and one that the other side inlines into its caller.
#include <algorithm>

#include "growth.hpp"

namespace friends4::bench {
namespace {

/// One side's times, as fractions of OLD's whole time.
struct FunctionTimes {
  const TimeByStack& stacks;
  TimeByKey self;          // Without callees.
  TimeByKey with_callees;  // A recursive function counts once in each stack.

  explicit FunctionTimes(const Profile& profile) : stacks(profile.time.user_stacks) {
    for (const auto& [stack, time] : stacks) {
      self[stack.back()] += time;
      for (const std::string& key : std::set(stack.begin(), stack.end())) with_callees[key] += time;
    }
  }
};

/// A function that only one side has.
struct Unmatched {
  std::string key;
  double time = 0;  // Without callees.
  // `time`, split by the nearest caller that both sides have. The key is "" if there is none.
  TimeByKey by_caller = {};

  [[nodiscard]] bool is_called_by(const std::string& caller) const {
    return by_caller.contains(caller) && by_caller.at(caller) > time / 5;
  }
  [[nodiscard]] bool shares_caller_with(const Unmatched& other) const {
    return std::ranges::any_of(by_caller, [&](const auto& each) {
      return is_called_by(each.first) && other.is_called_by(each.first);
    });
  }
};

// Returns the functions that `other` lacks, or runs for under 2% as long. The slowest is first.
std::vector<Unmatched> unmatched_in(FunctionTimes& side, FunctionTimes& other) {
  constexpr double least_time = 0.01;
  const auto is_shared = [&](const std::string& key) {
    return other.with_callees[key] > side.with_callees[key] / 50;
  };
  std::vector<Unmatched> found;
  for (const auto& [key, self_time] : side.self) {
    if (is_shared(key) || self_time < least_time) continue;
    found.push_back({key, self_time});
    for (const auto& [stack, time] : side.stacks) {
      if (stack.back() != key) continue;
      const auto caller = std::find_if(stack.rbegin(), stack.rend(), is_shared);
      found.back().by_caller[caller == stack.rend() ? "" : *caller] += time;
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Unmatched::time);
  return found;
}

// Finds renames, and removes their functions from both lists. A rename is a gone and an added
// function with a caller in common, and times within a factor of 4. The closest times pair first.
std::vector<MovedTime> take_renames(std::vector<Unmatched>& gone, std::vector<Unmatched>& added) {
  std::multimap<double, MovedTime> closest_first;
  for (const Unmatched& from : gone) {
    for (const Unmatched& to : added) {
      const double distance = std::abs(std::log(to.time / from.time));
      if (distance < std::log(4) && from.shares_caller_with(to))
        closest_first.emplace(distance, MovedTime{from.key, to.key, std::min(from.time, to.time)});
    }
  }
  std::vector<MovedTime> renames;
  for (const auto& [distance, move] : closest_first) {
    const auto from = std::ranges::find(gone, move.from, &Unmatched::key);
    const auto to = std::ranges::find(added, move.to, &Unmatched::key);
    if (from == gone.end() || to == added.end()) continue;
    renames.push_back(move);
    gone.erase(from);
    added.erase(to);
  }
  return renames;
}

// Finds which of `side`'s functions the other side seems to inline, and returns a move for each.
// The evidence is a caller whose self time is higher there, by at least half the function's time.
std::vector<MovedTime> moves_into_callers(const std::vector<Unmatched>& functions,
                                          FunctionTimes& side, FunctionTimes& other) {
  std::vector<MovedTime> moves;
  for (const Unmatched& each : functions) {
    for (const auto& [caller, time] : each.by_caller) {
      const double surplus = other.self[caller] - side.self[caller];
      if (!each.is_called_by(caller) || surplus < each.time / 2) continue;
      moves.push_back({each.key, caller, std::min(surplus, each.time)});
      side.self[caller] += each.time;  // No later function may claim the same surplus.
      break;
    }
  }
  return moves;
}

// Moves the function `from` and its lines to the key `to`. Times and counts are added to any that
// are already there, and names replace theirs.
void merge_into(Profile& profile, const std::string& from, const std::string& to) {
  const auto rekey = [&](auto& by_key, auto merge) {
    for (const auto& [key, value] : std::map(by_key)) {  // A copy, since the loop changes the map.
      if (function_of(key) != from) continue;
      by_key.erase(key);
      merge(by_key[to + key.substr(from.size())], value);
    }
  };
  for (TimeBatch& batch : profile.time.batches)
    rekey(batch.by_key, [](double& sum, double time) { sum += time; });
  rekey(profile.time.names, [](std::string& name, const std::string& moved) { name = moved; });
  rekey(profile.counted.by_key, [](CountedCode& sum, CountedCode moved) {
    moved.counts.add(sum.counts);
    sum = moved;
  });
}

std::set<std::string> function_keys(const Profile& profile) {
  std::set<std::string> keys;
  for (const auto& [key, code] : profile.counted.by_key) keys.insert(function_of(key));
  for (const auto& [key, name] : profile.time.names) keys.insert(function_of(key));
  return keys;
}

}  // namespace

// A key that only OLD has, such as "find flat.cpp", becomes its namesake in NEW, "find tree.cpp".
void merge_namesakes(ProfilePair& pair) {
  const std::set<std::string> before = function_keys(pair.before);
  const std::set<std::string> after = function_keys(pair.after);
  for (const std::string& key : before) {
    const std::string name_and_space = key.substr(0, key.find(' ')) + ' ';
    const auto namesake = std::ranges::find_if(after, [&](const std::string& other) {
      return !before.contains(other) && other.starts_with(name_and_space);
    });
    if (!after.contains(key) && namesake != after.end()) merge_into(pair.before, key, *namesake);
  }
}

std::vector<MovedTime> merge_moved_functions(ProfilePair& pair) {
  FunctionTimes before(pair.before);
  FunctionTimes after(pair.after);
  std::vector<Unmatched> gone = unmatched_in(before, after);
  std::vector<Unmatched> added = unmatched_in(after, before);
  std::vector<MovedTime> moves = take_renames(gone, added);
  std::ranges::move(moves_into_callers(gone, before, after), std::back_inserter(moves));

  // So far the moves hold keys. Those that are returned hold names, and go from OLD to NEW.
  auto old_names = pair.before.time.names;
  auto new_names = pair.after.time.names;
  std::vector<MovedTime> named;
  for (const auto& [old_key, new_key, share] : moves) {  // Renamed, or now inlined.
    named.push_back({old_names[old_key], new_names[new_key], share});
    merge_into(pair.before, old_key, new_key);
  }
  for (const auto& [callee, caller, share] : moves_into_callers(added, after, before)) {
    named.push_back({old_names[caller], new_names[callee], share});
    merge_into(pair.after, callee, caller);  // The callee is no longer inlined.
  }
  return named;
}

}  // namespace friends4::bench
