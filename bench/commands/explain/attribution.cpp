// Charges each counted instruction to the user's function and line.
#include <utility>

#include "explain.hpp"

namespace friends4::bench {
namespace {

using CallsTo = std::map<std::string, std::vector<const Site*>>;  // By the callee's symbol.

void charge(CountProfile& profile, const CodeSite& place, const Counts& counts) {
  for (const Label& label : place.labels())
    profile.parts.insert({label.key, {label.name}}).first->second.counts.add(counts);
}

// A callee's counts are split among its calls by the instructions that each runs, and its
// allocations by how often each is made.
Counts share_of(const Site& call, const std::vector<const Site*>& all, const Counts& owed) {
  double instructions = 0;
  double calls = 0;
  for (const Site* each : all) {
    instructions += each->callee_instructions;
    calls += std::max(each->calls, 0.0);
  }
  Counts share;
  share.add(owed, call.callee_instructions / instructions);
  if (calls > 0) share.allocations = owed.allocations * std::max(call.calls, 0.0) / calls;
  return share;
}

// Passes the counts of library functions up their callers, until they reach the user's code.
void charge_callers(CountProfile& profile, std::map<std::string, Counts> owed, CallsTo& calls_to,
                    SourceMap& source_map) {
  constexpr int deepest_library = 64;
  for (int depth = 0; !owed.empty(); ++depth) {
    for (const auto& [function, counts] : std::exchange(owed, {})) {
      if (depth == deepest_library || calls_to[function].empty()) {
        charge(profile, {{readable_name(function), readable_name(function)}}, counts);
        continue;
      }
      for (const Site* call : calls_to[function]) {
        const Counts share = share_of(*call, calls_to[function], counts);
        const std::vector<CodeSite>& places = source_map[{call->object, call->address}].own_sites;
        if (places.empty()) {
          owed[call->function].add(share);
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
  for (const Site& site : loop.sites) {
    if (is_own_binary(site.object)) addresses.insert({site.object, site.address});
    if (site.callee_instructions > 0 && site.callee != site.function)
      calls_to[site.callee].push_back(&site);
  }
  SourceMap source_map = map_source(side, other, addresses);

  CountProfile profile;
  std::map<std::string, Counts> in_libraries;
  std::map<std::string, std::string> key_of_symbol;
  for (const Site& site : loop.sites) {
    const Counts counts = site.counts.per(loop.iterations);
    profile.total.add(counts);
    const std::vector<CodeSite>& places = source_map[{site.object, site.address}].own_sites;
    if (places.empty()) {
      in_libraries[site.function].add(counts);
      continue;
    }
    charge(profile, places.front(), counts);
    profile.executed.emplace(std::filesystem::path(site.object).filename(), site.address);
    for (const CodeSite& place : places) {
      if (place.is_inlined) profile.inlined.insert(place.function.key);
    }
    if (!places.back().is_inlined) key_of_symbol[site.function] = places.back().function.key;
    if (!places.front().line || counts.instructions <= 0) continue;
    CountedPart& line = profile.parts[places.front().line->key];
    line.binary = site.object;
    line.runs_by_address[site.address] += counts.instructions;
  }
  for (const auto& [symbol, key] : key_of_symbol) {
    for (const Site* call : calls_to[symbol]) profile.calls[key] += call->calls / loop.iterations;
  }
  charge_callers(profile, in_libraries, calls_to, source_map);
  return profile;
}

}  // namespace friends4::bench
