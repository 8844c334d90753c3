#include <utility>

#include "explain.hpp"

namespace friends4::bench {
namespace {

using CallsTo =
    std::map<std::string, std::vector<const CountedInstruction*>>;  // By the callee's symbol.

// Adds the counts to the function at `place`, and to its line.
void charge(CountProfile& profile, const CodeSite& place, const Counts& counts) {
  for (const Label& label : place.labels())
    profile.by_key.try_emplace(label.key, CountedCode{label.name}).first->second.counts.add(counts);
}

// Returns the share of a callee's `total` that is due to one of the sites that call it. Allocations
// are split by the number of calls, and the other counts by the instructions run in the callee.
Counts caller_share(const CountedInstruction& call,
                    const std::vector<const CountedInstruction*>& all_calls, const Counts& total) {
  double instructions = 0;
  double calls = 0;
  for (const CountedInstruction* each : all_calls) {
    instructions += each->callee_instructions;
    calls += std::max(each->calls, 0.0);
  }
  Counts share;
  share.add(total, call.callee_instructions / instructions);
  if (calls > 0) share.allocations = total.allocations * std::max(call.calls, 0.0) / calls;
  return share;
}

// Passes the counts of library functions up to their callers, one level in each round, until they
// reach the user's code. A function keeps its counts if it has no caller or is nested too deep.
void charge_callers(CountProfile& profile, std::map<std::string, Counts> pending, CallsTo& calls_to,
                    SourceMap& source_map) {
  constexpr int most_levels = 64;
  for (int level = 0; !pending.empty(); ++level) {
    for (const auto& [function, counts] : std::exchange(pending, {})) {
      if (level == most_levels || calls_to[function].empty()) {
        charge(profile, {{readable_name(function), readable_name(function)}}, counts);
        continue;
      }
      for (const CountedInstruction* call : calls_to[function]) {
        const Counts share = caller_share(*call, calls_to[function], counts);
        const std::vector<CodeSite>& places = source_map[{call->object, call->address}].user_sites;
        if (places.empty()) {
          pending[call->function].add(share);
        } else {
          charge(profile, places.front(), share);
        }
      }
    }
  }
}

}  // namespace

CountProfile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other) {
  std::set<CodeAddress> addresses;
  CallsTo calls_to;
  for (const CountedInstruction& site : loop.sites) {
    if (is_user_binary(site.object)) addresses.insert({site.object, site.address});
    if (site.callee_instructions > 0 && site.callee != site.function)
      calls_to[site.callee].push_back(&site);
  }
  SourceMap source_map = map_source(side, other, addresses);

  CountProfile profile;
  std::map<std::string, Counts> in_libraries;
  std::map<std::string, std::string> key_of_symbol;
  for (const CountedInstruction& site : loop.sites) {
    const Counts counts = site.counts.per(loop.iterations);
    profile.total.add(counts);
    const std::vector<CodeSite>& places = source_map[{site.object, site.address}].user_sites;
    if (places.empty()) {
      in_libraries[site.function].add(counts);
      continue;
    }
    charge(profile, places.front(), counts);
    // The rest records what ran, to find changes of inlining and to disassemble lines.
    profile.executed.emplace(std::filesystem::path(site.object).filename(), site.address);
    for (const CodeSite& place : places) {
      if (place.is_inlined) profile.inlined.insert(place.function.key);
    }
    if (!places.back().is_inlined) key_of_symbol[site.function] = places.back().function.key;
    if (!places.front().line || counts.instructions <= 0) continue;
    CountedCode& line = profile.by_key[places.front().line->key];
    line.binary = site.object;
    line.runs_by_address[site.address] += counts.instructions;
  }
  for (const auto& [symbol, key] : key_of_symbol) {
    for (const CountedInstruction* call : calls_to[symbol])
      profile.calls[key] += call->calls / loop.iterations;
  }
  charge_callers(profile, in_libraries, calls_to, source_map);
  return profile;
}

}  // namespace friends4::bench
