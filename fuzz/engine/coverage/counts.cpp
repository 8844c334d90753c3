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

// llvm-cov exports each region and each branch as an array of numbers. These are the indices.
enum Field { start_line, start_column, end_line, end_column };
enum RegionField { region_count = 4, region_file = 5, region_kind = 7 };
enum BranchField { true_count = 4, false_count = 5, branch_file = 6 };

// Returns a function's build, or "" if none. Highway's namespace N_AVX2 is mangled as "6N_AVX2".
std::string build_in_symbol(const std::string& mangled, const Strings& builds) {
  for (const std::string& build : builds) {
    if (mangled.find(std::to_string(build.size() + 2) + "N_" + build) != mangled.npos) return build;
  }
  return "";
}

// Returns the function's regions, outermost first, without those that are in macros.
std::vector<Region> regions_of(const Json& function) {
  std::vector<Region> regions;
  for (const Json& each : function["regions"]) {
    if (each[region_file] != 0) continue;  // Any other file number is a macro's expansion.
    const std::pair<int, int> start{each[start_line], each[start_column]};
    const std::pair<int, int> end{each[end_line], each[end_column]};
    regions.push_back({start, end, each[region_count] != 0, each[region_kind]});
  }
  std::ranges::sort(regions, [](const Region& one, const Region& other) {
    return one.start != other.start ? one.start < other.start : one.end > other.end;
  });
  return regions;
}

// Returns whether the innermost region round this line and column was reached.
bool is_position_reached(const std::vector<Region>& regions, std::pair<int, int> place) {
  bool is_reached = false;
  for (const Region& each : regions) {
    if (each.start <= place && place < each.end) is_reached = each.is_reached;
  }
  return is_reached;
}

// Returns a function's lines and branch outcomes, and adds its skipped lines to `skipped`. As in
// llvm-cov, a line is reached if the region round its start is, or if any that starts on it is.
Reach read_spots(const Json& function, const std::string& file, std::set<SourceLine>& skipped) {
  Reach reach;
  const std::vector<Region> regions = regions_of(function);
  for (const Region& region : regions) {  // An inner region comes later, and overrides the outer.
    for (int line = region.start.first; line <= region.end.first; ++line) {
      if (region.kind == Region::skipped) skipped.insert({file, line});
      if (region.kind != Region::code) continue;
      bool& is_reached = reach[Spot{{file, line}}];
      is_reached = region.is_reached || (is_reached && line == region.start.first);
    }
  }
  for (const Json& each : function["branches"]) {
    const SourceLine place{file, each[start_line]};
    const int column = each[start_column];
    // Newer versions of llvm-cov export constant conditions too, which run but count neither way.
    const bool is_uncounted = each[true_count] == 0 && each[false_count] == 0;
    const bool is_constant = is_uncounted && is_position_reached(regions, {place.line, column});
    if (each[branch_file] != 0 || is_constant) continue;  // Any other file number is a macro's.
    const int length = each[end_column].get<int>() - column;
    reach[{place, /*is_branch=*/true, column, length, /*outcome=*/true}] |= each[true_count] != 0;
    reach[{place, /*is_branch=*/true, column, length, /*outcome=*/false}] |= each[false_count] != 0;
  }
  return reach;
}

}  // namespace

std::map<std::string, Reach> read_reach(const Json& exported, const fs::path& root,
                                        const std::string& folder, const Strings& builds) {
  std::map<std::string, Reach> by_build;
  std::map<std::string, std::set<SourceLine>> skipped_by_build;
  for (const Json& function : exported["data"][0]["functions"]) {
    const fs::path path = function["filenames"][0].get<std::string>();
    const std::string file = path.lexically_normal().lexically_relative(root);
    if (file.starts_with("..") || !file.starts_with((fs::path(folder) / "").string())) continue;
    const std::string build = build_in_symbol(function["name"], builds);
    add_reach(by_build[build], read_spots(function, file, skipped_by_build[build]));
  }
  // Skipped lines are removed last, since the record of an unused function lists them as code.
  for (const auto& [build, places] : skipped_by_build) {
    for (const SourceLine& place : places) by_build[build].erase(Spot{place});
  }
  return by_build;
}

std::set<SourceLine> changed_lines(const std::string& diff) {
  std::set<SourceLine> places;
  std::string file;
  bool follows_old_name = false;
  for (const std::string& line : support::split(diff)) {
    // A file starts with the lines "--- OLD" and "+++ NEW", and a hunk with "@@ -1,2 +FIRST,COUNT".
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
