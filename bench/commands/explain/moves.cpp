// A function that only one side has may be new work, or old work under a new name. Its nearest
// caller that both sides have tells which: there, another function or the caller itself has lost as
// much.
#include <algorithm>

#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double least_moved = 0.01;

/// One side's mean times, as parts of OLD's whole.
struct MeanTimes {
  TimeShares::ByStack stacks;
  TimeShares::ByKey own;
  TimeShares::ByKey with_callees;

  MeanTimes(const std::vector<TimeBatch>& batches, TimeShares TimeBatch::*side) {
    for (const TimeBatch& batch : batches) {
      for (const auto& [stack, time] : (batch.*side).own_stacks)
        stacks[stack] += time / batch.before.total / static_cast<double>(batches.size());
    }
    for (const auto& [stack, time] : stacks) {
      own[stack.back()] += time;
      for (const std::string& key : std::set(stack.begin(), stack.end())) with_callees[key] += time;
    }
  }
};

/// A function that only one side has.
struct Stranger {
  std::string key;
  double time = 0;
  TimeShares::ByKey by_caller = {};  // The nearest that both sides have, or "".

  [[nodiscard]] bool is_called_by(const std::string& caller) const {
    return by_caller.contains(caller) && by_caller.at(caller) > time / 5;
  }
  [[nodiscard]] bool shares_caller_with(const Stranger& other) const {
    return std::ranges::any_of(by_caller, [&](const auto& each) {
      return is_called_by(each.first) && other.is_called_by(each.first);
    });
  }
};

std::vector<Stranger> strangers_in(MeanTimes& side, MeanTimes& other) {
  const auto is_shared = [&](const std::string& key) {
    return other.with_callees[key] > side.with_callees[key] / 50;
  };
  std::map<std::string, Stranger> by_key;
  for (const auto& [stack, time] : side.stacks) {
    if (is_shared(stack.back()) || side.own[stack.back()] < least_moved) continue;
    const auto caller = std::find_if(stack.rbegin(), stack.rend(), is_shared);
    Stranger& stranger = by_key.try_emplace(stack.back(), Stranger{stack.back()}).first->second;
    stranger.time += time;
    stranger.by_caller[caller == stack.rend() ? "" : *caller] += time;
  }
  std::vector<Stranger> strangers;
  strangers.reserve(by_key.size());
  for (const auto& [key, stranger] : by_key) strangers.push_back(stranger);
  std::ranges::stable_sort(strangers, std::greater(), &Stranger::time);
  return strangers;
}

// The closest in time go first, so that a plain rename does not take the partner of another.
std::vector<MovedTime> take_renames(std::vector<Stranger>& gone, std::vector<Stranger>& fresh) {
  std::multimap<double, MovedTime> closest_first;
  for (const Stranger& from : gone) {
    for (const Stranger& to : fresh) {
      const double distance = std::abs(std::log(to.time / from.time));
      if (distance < std::log(4) && from.shares_caller_with(to))
        closest_first.emplace(distance, MovedTime{from.key, to.key, std::min(from.time, to.time)});
    }
  }
  std::vector<MovedTime> renames;
  for (const auto& [distance, move] : closest_first) {
    const auto from = std::ranges::find(gone, move.from, &Stranger::key);
    const auto to = std::ranges::find(fresh, move.to, &Stranger::key);
    if (from == gone.end() || to == fresh.end()) continue;
    renames.push_back(move);
    gone.erase(from);
    fresh.erase(to);
  }
  return renames;
}

/// From each stranger to a caller that has at least half of its time on the other side.
std::vector<MovedTime> taken_by_callers(const std::vector<Stranger>& strangers, MeanTimes& side,
                                        MeanTimes& other) {
  std::vector<MovedTime> moves;
  for (const Stranger& each : strangers) {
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

/// Gives a function and its lines the key of another. `merge` adds to what is already there.
template <class Value>
void rekey(std::map<std::string, Value>& parts, const std::string& from, const std::string& to,
           auto merge) {
  std::map<std::string, Value> moved;
  std::erase_if(parts, [&](const auto& entry) {
    const std::string& key = entry.first;
    if (key.substr(0, key.find(end_of_function_key)) != from) return false;
    moved[to + key.substr(from.size())] = entry.second;
    return true;
  });
  for (const auto& [key, value] : moved) merge(parts[key], value);
}

// It keeps its own name on its side.
void merge_into(ProfilePair& pair, bool in_old, const std::string& from, const std::string& to) {
  for (TimeBatch& batch : pair.time.batches) {
    TimeShares& shares = in_old ? batch.before : batch.after;
    for (auto* parts : {&shares.functions, &shares.lines})
      rekey(*parts, from, to, [](double& sum, double time) { sum += time; });
  }
  rekey((in_old ? pair.time.before : pair.time.after).names, from, to,
        [](std::string& name, const std::string& own) { name = own; });
  Profile& counted = in_old ? pair.before : pair.after;
  for (auto* parts : {&counted.functions, &counted.lines}) {
    rekey(*parts, from, to, [](Profile::Part& sum, Profile::Part part) {
      part.counts.add(sum.counts);
      sum = part;
    });
  }
}

std::set<std::string> function_keys(const ProfilePair& pair, bool in_old) {
  std::set<std::string> keys;
  for (const auto& [key, part] : (in_old ? pair.before : pair.after).functions) keys.insert(key);
  for (const TimeBatch& batch : pair.time.batches) {
    for (const auto& [key, time] : (in_old ? batch.before : batch.after).functions)
      keys.insert(key);
  }
  return keys;
}

}  // namespace

// A key is the function's bare name and its file, so those in one file have one key already.
void merge_namesakes(ProfilePair& pair) {
  const std::set<std::string> before = function_keys(pair, /*in_old=*/true);
  const std::set<std::string> after = function_keys(pair, /*in_old=*/false);
  for (const std::string& key : before) {
    const auto namesake = std::ranges::find_if(after, [&](const std::string& other) {
      return !before.contains(other) && other.starts_with(key.substr(0, key.find(' ')) + ' ');
    });
    if (!after.contains(key) && namesake != after.end())
      merge_into(pair, /*in_old=*/true, key, *namesake);
  }
}

std::vector<MovedTime> merge_moved_functions(ProfilePair& pair) {
  MeanTimes before(pair.time.batches, &TimeBatch::before);
  MeanTimes after(pair.time.batches, &TimeBatch::after);
  std::vector<Stranger> gone = strangers_in(before, after);
  std::vector<Stranger> fresh = strangers_in(after, before);
  std::vector<MovedTime> from_gone = take_renames(gone, fresh);
  std::ranges::move(taken_by_callers(gone, before, after), std::back_inserter(from_gone));

  auto old_names = pair.time.before.names;
  auto new_names = pair.time.after.names;
  std::vector<MovedTime> named;
  for (const MovedTime& each : from_gone) {
    named.push_back({old_names[each.from], new_names[each.to], each.part});
    merge_into(pair, /*in_old=*/true, each.from, each.to);
  }
  for (const MovedTime& each : taken_by_callers(fresh, after, before)) {
    named.push_back({old_names[each.to], new_names[each.from], each.part});
    merge_into(pair, /*in_old=*/false, each.from, each.to);
  }
  return named;
}

}  // namespace friends4::bench
