// Credits each counted instruction to the user's function and line.
#include <utility>

#include "explain.hpp"

namespace friends4::bench {
namespace {

std::set<CodeAddress> own_addresses(const std::vector<Site>& sites) {
  std::set<CodeAddress> addresses;
  for (const Site& site : sites) {
    if (SourceMap::is_own_file(site.object)) addresses.insert({site.object, site.address});
  }
  return addresses;
}

/// The user's functions and lines, and what each is charged with.
class Attribution {
 public:
  Attribution(const std::vector<Site>& sites, const Side& side, const Side& other)
      : source_map_(side, other, own_addresses(sites)) {}

  /// False if the instruction is not the user's. Unless they are `its_own`, the counts are a
  /// callee's.
  bool charge(const Site& site, const Counts& counts, bool its_own) {
    const std::vector<CodeSite>& places = source_map_.own_places({site.object, site.address});
    if (places.empty()) return false;
    const CodeSite* const place = &places.front();
    for (const CodeSite& each : places) {
      if (each.is_inlined) profile.inlined.insert(each.function.key);
    }
    if (!places.back().is_inlined) keys[site.function] = places.back().function.key;
    profile.executed.emplace(std::filesystem::path(site.object).filename(), site.address);
    profile.functions[place->function.key].add(place->function.name, counts);
    if (!place->line) return true;
    Profile::Part& line = profile.lines[place->line->key];
    line.add(place->line->name, counts);
    line.object = site.object;
    if (its_own && counts.instructions > 0) line.executed[site.address] += counts.instructions;
    return true;
  }

  void charge_function(const std::string& symbol, const Counts& counts) {
    profile.functions[readable_name(symbol)].add(readable_name(symbol), counts);
  }

  Profile profile;
  std::map<std::string, std::string> keys;  ///< Of the user's functions, by their symbols.

 private:
  SourceMap source_map_;
};

// A call's part of its callee's costs goes by instructions, and of its allocations by calls.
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

}  // namespace

Profile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other) {
  Attribution attribution(loop.sites, side, other);
  std::map<std::string, std::vector<const Site*>> calls_to;
  std::map<std::string, Counts> owed;  // By the functions of libraries.
  for (const Site& site : loop.sites) {
    const Counts counts = site.counts.per(loop.iterations);
    attribution.profile.total.add(counts);
    if (!attribution.charge(site, counts, true)) owed[site.function].add(counts);
    if (site.callee_instructions > 0 && site.callee != site.function)
      calls_to[site.callee].push_back(&site);
  }
  for (const auto& [symbol, key] : attribution.keys) {
    for (const Site* call : calls_to[symbol])
      attribution.profile.calls[key] += call->calls / loop.iterations;
  }
  // Up the callers, a step at a time, to the first line that is the user's.
  constexpr int deepest_library = 64;
  for (int step = 0; !owed.empty(); ++step) {
    for (const auto& [function, counts] : std::exchange(owed, {})) {
      if (step == deepest_library || calls_to[function].empty()) {
        attribution.charge_function(function, counts);
        continue;
      }
      for (const Site* call : calls_to[function]) {
        const Counts share = share_of(*call, calls_to[function], counts);
        if (!attribution.charge(*call, share, false)) owed[call->function].add(share);
      }
    }
  }
  return attribution.profile;
}

}  // namespace friends4::bench
