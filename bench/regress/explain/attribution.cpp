// Credits each instruction to the function and line that a programmer would look at.
#include <fmt/core.h>

#include <fstream>
#include <set>
#include <sstream>
#include <utility>

#include "core/support/process/process.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

struct Frame {
  std::string function;
  std::string file;
  std::uint64_t line = 0;
};

// A revision's own files are known. Of a bare executable's, only the usual places of others are.
bool is_own_code(const std::string& file, const Program& program) {
  const auto has = [&](const char* part) { return file.find(part) != std::string::npos; };
  if (file.starts_with("??") || has("/_deps/") || has("/include/benchmark/")) return false;
  if (!program.built_from.empty())
    return file.starts_with(program.built_from.parent_path().string());
  return !file.starts_with("/usr/include/") && !has("/lib/gcc/") && !has("/lib/clang/") &&
         !has("/include/c++/");
}

// Callgrind knows only the function that code was inlined into. addr2line lists the inlined ones,
// innermost first, and the first that is not a library's gets the credit.
std::map<std::uint64_t, Frame> inlined_frames(const Program& program, const fs::path& object,
                                              const std::set<std::uint64_t>& addresses) {
  constexpr std::size_t most_arguments = 20'000;
  std::map<std::uint64_t, Frame> frames;
  for (auto next = addresses.begin(); next != addresses.end();) {
    support::Command command{
        {"addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe", object}};
    while (next != addresses.end() && command.arguments.size() < most_arguments)
      command.arguments.push_back(fmt::format("{:x}", *next++));
    std::istringstream lines(support::run(command).out);
    std::uint64_t address = 0;
    for (std::string function, place; std::getline(lines, function);) {
      if (function.starts_with("0x")) {
        address = std::strtoull(function.c_str(), nullptr, 16);
      } else if (std::getline(lines, place) && is_own_code(place, program)) {
        const std::size_t colon = place.rfind(':');
        frames.emplace(address, Frame{function, place.substr(0, colon),
                                      std::strtoull(&place[colon + 1], nullptr, 10)});
      }
    }
  }
  return frames;
}

/// The user's lines, and what each is charged with.
class Ledger {
 public:
  Ledger(const std::vector<Site>& sites, const Side& side)
      : side_(side), program_(fs::canonical(side.file)) {
    // A revision's shared libraries lie beside its program.
    std::map<std::string, std::set<std::uint64_t>> addresses;
    for (const Site& site : sites) {
      if (site.object == program_ ||
          (!side.sources.empty() && fs::path(site.object).parent_path() == program_.parent_path()))
        addresses[site.object].insert(site.address);
    }
    for (const auto& [object, some] : addresses)
      frames_[object] = inlined_frames(side, object, some);
  }

  /// False if the instruction is not the user's.
  bool charge(const Site& site, const Counts& counts, bool its_own) {
    const std::map<std::uint64_t, Frame>& frames = frames_[site.object];
    if (frames.empty() && site.object == program_) charge_function(site.function, counts);
    const auto found = frames.find(site.address);
    if (found == frames.end()) return frames.empty() && site.object == program_;
    const Frame& frame = found->second;
    const std::string function = readable_name(frame.function);
    const std::string host = readable_name(site.function);
    // Without its class, which debug information leaves out once the function is inlined.
    const auto last_part = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
    const fs::path within =
        fs::path(frame.file).lexically_normal().lexically_relative(side_.built_from);
    const bool in_revision = !within.empty() && *within.begin() != "..";
    const std::string file = in_revision ? within : fs::path(frame.file).filename();
    const std::string key = last_part(function) + " " + file;
    profile.functions[key].add(
        fmt::format("{} ({})",
                    last_part(function) == last_part(host) ? host : function + " in " + host,
                    fs::path(file).filename().string()),
        counts);

    // A revision's line is known by its text, since an edit above it changes its number.
    const std::string text =
        text_of(in_revision ? side_.sources / within : fs::path(frame.file), frame.line);
    Profile::Part& line =
        profile.lines[key + " " + (in_revision ? text : std::to_string(frame.line))];
    line.add(fmt::format("{}:{}  {:.60}", file, frame.line, text), counts);
    line.function = key;
    line.object = site.object;
    if (its_own) line.executed[site.address] += counts.instructions;
    return true;
  }

  void charge_function(const std::string& symbol, const Counts& counts) {
    profile.functions[readable_name(symbol)].add(readable_name(symbol), counts);
  }

  Profile profile;

 private:
  std::string text_of(const fs::path& path, std::uint64_t line) {
    const auto entry = files_.try_emplace(path);
    std::vector<std::string>& lines = entry.first->second;
    if (entry.second) {
      std::ifstream file(path);
      for (std::string each; std::getline(file, each);)
        lines.push_back(each.erase(0, each.find_first_not_of(" \t")));
    }
    return line - 1 < lines.size() ? lines[line - 1] : "";
  }

  const Side& side_;
  fs::path program_;
  std::map<std::string, std::map<std::uint64_t, Frame>> frames_;
  std::map<fs::path, std::vector<std::string>> files_;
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

Profile attribute(const std::vector<Site>& sites, const Side& side, double iterations) {
  Ledger ledger(sites, side);
  std::map<std::string, std::vector<const Site*>> calls_to;
  std::map<std::string, Counts> owed;  // By the functions of libraries.
  for (const Site& site : sites) {
    const Counts counts = site.counts.per(iterations);
    ledger.profile.total.add(counts);
    if (!ledger.charge(site, counts, true)) owed[site.function].add(counts);
    if (site.callee_instructions > 0 && site.callee != site.function)
      calls_to[site.callee].push_back(&site);
  }
  // Up the callers, a step at a time, to the first line that is the user's.
  constexpr int deepest_library = 64;
  for (int step = 0; !owed.empty(); ++step) {
    for (const auto& [function, counts] : std::exchange(owed, {})) {
      if (step == deepest_library || calls_to[function].empty())
        ledger.charge_function(function, counts);
      for (const Site* call :
           step == deepest_library ? std::vector<const Site*>() : calls_to[function]) {
        const Counts share = share_of(*call, calls_to[function], counts);
        if (!ledger.charge(*call, share, false)) owed[call->function].add(share);
      }
    }
  }
  return ledger.profile;
}

}  // namespace friends4::bench
