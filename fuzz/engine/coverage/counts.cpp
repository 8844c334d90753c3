#include "counts.hpp"

#include <algorithm>

#include "core/project/git.hpp"
#include "core/support/json_file.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

struct Region {
  enum Kind { code = 0, skipped = 2 };  // Comments and code under a false #if are skipped.

  std::pair<int, int> start;  // A line and a column.
  std::pair<int, int> end;
  bool is_reached;
  int kind;
};

// Highway puts each build into a namespace of its own, such as N_AVX2.
std::string build_of(const std::string& mangled, const Strings& builds) {
  for (const std::string& build : builds) {
    if (mangled.find(std::to_string(build.size() + 2) + "N_" + build) != mangled.npos) return build;
  }
  return "";
}

// Returns the function's regions, outermost first, without those that are in macros.
std::vector<Region> own_regions(const Json& function) {
  std::vector<Region> regions;
  for (const Json& each : function["regions"]) {
    // The fields are the start, the end, the count, the file, a macro's file, and the kind.
    if (each[5] != 0) continue;
    regions.push_back({{each[0], each[1]}, {each[2], each[3]}, each[4] != 0, each[7]});
  }
  std::ranges::sort(regions, [](const Region& one, const Region& other) {
    return one.start != other.start ? one.start < other.start : one.end > other.end;
  });
  return regions;
}

// Returns whether the innermost region round this line and column was reached.
bool was_run(const std::vector<Region>& regions, std::pair<int, int> place) {
  bool is_reached = false;
  for (const Region& each : regions) {
    if (each.start <= place && place < each.end) is_reached = each.is_reached;
  }
  return is_reached;
}

// As in llvm-cov, a line is reached if the region round its start is, or one that starts on it.
Reach reach_of(const Json& function, const std::string& file, std::set<SourceLine>& no_code) {
  Reach reach;
  const std::vector<Region> regions = own_regions(function);
  for (const Region& region : regions) {
    for (int line = region.start.first; line <= region.end.first; ++line) {
      if (region.kind == Region::skipped) no_code.insert({file, line});
      if (region.kind != Region::code) continue;
      bool& is_reached = reach[Spot{{file, line}}];
      is_reached = region.is_reached || (is_reached && line == region.start.first);
    }
  }
  for (const Json& each : function["branches"]) {
    // The fields are the start, the end, the counts of true and false, and the file.
    // Newer versions export a constant condition too: it was reached, and neither way was counted.
    const bool is_constant = each[4] == 0 && each[5] == 0 && was_run(regions, {each[0], each[1]});
    if (each[6] != 0 || is_constant) continue;
    const int length = each[3].get<int>() - each[1].get<int>();
    const SourceLine place{file, each[0]};
    for (const bool holds : {true, false})
      reach[{place, /*is_branch=*/true, each[1], length, holds}] |= each[holds ? 4 : 5] != 0;
  }
  return reach;
}

}  // namespace

std::map<std::string, Reach> read_reach(const Json& exported, const fs::path& root,
                                        const std::string& folder, const Strings& builds) {
  std::map<std::string, Reach> by_build;
  std::map<std::string, std::set<SourceLine>> no_code;
  for (const Json& function : exported["data"][0]["functions"]) {
    const fs::path path = function["filenames"][0].get<std::string>();
    const std::string file = path.lexically_normal().lexically_relative(root);
    if (file.starts_with("..") || !file.starts_with((fs::path(folder) / "").string())) continue;
    const std::string build = build_of(function["name"], builds);
    add_reach(by_build[build], reach_of(function, file, no_code[build]));
  }
  // This comes last, because the record of a function that is unused does not say what is skipped.
  for (const auto& [build, places] : no_code) {
    for (const SourceLine& place : places) by_build[build].erase(Spot{place});
  }
  return by_build;
}

std::set<SourceLine> changed_lines(const std::string& diff) {
  std::set<SourceLine> places;
  std::string file;
  bool follows_old_name = false;
  for (const std::string& line : support::split(diff)) {
    if (follows_old_name && line.starts_with("+++ ")) file = line.substr(4, line.find('\t') - 4);
    follows_old_name = line.starts_with("--- ");
    if (!line.starts_with("@@ ")) continue;
    int first = 0;
    int count = 1;  // A hunk of one line gives no count.
    std::sscanf(&line[line.find('+')], "+%d,%d", &first, &count);
    for (; count > 0; --count) places.insert({file, first++});
  }
  return places;
}

std::set<SourceLine> lines_changed_since(const std::string& revision, const fs::path& root) {
  const auto diff = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"-c", "core.quotePath=false", "diff", "-U0", "--no-prefix",
                                         "--no-color", "--no-ext-diff", "--relative"});
    return support::run(git(root, arguments));
  };
  support::Exit all = diff({"--end-of-options", revision, "--"});
  if (!all.succeeded())
    throw std::invalid_argument("--since " + revision + ": " +
                                all.err.substr(0, all.err.find('\n')));
  for (const std::string& file :
       git_list(root, {"ls-files", "-z", "--others", "--exclude-standard", "*.[chCH]", "*.[ch]pp",
                       "*.[ch]xx", "*.cc", "*.hh"}))
    all.out += diff({"--no-index", "--", "/dev/null", file}).out;
  return changed_lines(all.out);
}

}  // namespace friends4::fuzz
