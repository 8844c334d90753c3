#include "counts.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "core/project/git.hpp"

namespace friends4::fuzz {
namespace {

using Json = nlohmann::ordered_json;

struct Region {
  enum Kind { code = 0, skipped = 2 };  // By #if, or as a comment. The other kinds are not needed.

  int first_line;
  int first_column;
  int last_line;
  int last_column;
  bool is_reached;
  int kind;
};

// Highway puts each build into a namespace of its own.
std::string build_of(const std::string& mangled, const std::vector<std::string>& builds) {
  const auto found = std::ranges::find_if(builds, [&](const std::string& build) {
    return mangled.find(std::to_string(build.size() + 2) + "N_" + build) != std::string::npos;
  });
  return found == builds.end() ? "" : *found;
}

// The outermost first. The others are of macros.
std::vector<Region> own_regions(const Json& function) {
  std::vector<Region> regions;
  for (const Json& each : function["regions"]) {
    if (each[5] == 0)
      regions.push_back({each[0], each[1], each[2], each[3], each[4] != 0, each[7]});
  }
  std::ranges::sort(regions, {}, [](const Region& each) {
    return std::tuple(each.first_line, each.first_column, -each.last_line, -each.last_column);
  });
  return regions;
}

// By the innermost region round it.
bool was_run(const std::vector<Region>& regions, int line, int column) {
  const auto found = std::find_if(regions.rbegin(), regions.rend(), [&](const Region& each) {
    return std::pair(each.first_line, each.first_column) <= std::pair(line, column) &&
           std::pair(line, column) < std::pair(each.last_line, each.last_column);
  });
  return found != regions.rend() && found->is_reached;
}

// As llvm-cov has it, a line is reached if the region round its start is, or one that starts on it.
Reach reach_of(const Json& function, const std::string& file, std::set<SourceLine>& no_code) {
  Reach reach;
  const std::vector<Region> regions = own_regions(function);
  for (const Region& region : regions) {
    for (int line = region.first_line; region.kind == Region::skipped && line <= region.last_line;
         ++line)
      no_code.insert({file, line});
    if (region.kind != Region::code) continue;
    reach.lines[{file, region.first_line}] |= region.is_reached;
    for (int line = region.first_line + 1; line <= region.last_line; ++line)
      reach.lines[{file, line}] = region.is_reached;
  }
  for (const Json& each : function["branches"]) {
    // Newer versions export a constant condition too: it was reached, and neither way was counted.
    if (each[6] != 0 || (each[4] == 0 && each[5] == 0 && was_run(regions, each[0], each[1])))
      continue;
    const int length = each[3].get<int>() - each[1].get<int>();
    const SourceLine place{file, each[0]};
    for (const bool holds : {true, false})
      reach.branches[{place, each[1], length, holds}] |= each[holds ? 4 : 5] != 0;
  }
  return reach;
}

}  // namespace

void Reach::add(const Reach& other) {
  for (const auto& [place, is_reached] : other.lines) lines[place] |= is_reached;
  for (const auto& [branch, is_reached] : other.branches) branches[branch] |= is_reached;
}

std::map<std::string, Reach> read_reach(const Json& exported, const std::filesystem::path& root,
                                        const std::string& folder,
                                        const std::vector<std::string>& builds) {
  std::map<std::string, Reach> by_build;
  std::map<std::string, std::set<SourceLine>> no_code;
  for (const Json& function : exported["data"][0]["functions"]) {
    const std::filesystem::path path = function["filenames"][0].get<std::string>();
    const std::string file = path.lexically_normal().lexically_relative(root);
    if (file.starts_with("..") || !file.starts_with((std::filesystem::path(folder) / "").string()))
      continue;
    const std::string build = build_of(function["name"], builds);
    by_build[build].add(reach_of(function, file, no_code[build]));
  }
  // Only now, since where a function is not used, its record does not say what is skipped.
  for (const auto& [build, places] : no_code) {
    for (const SourceLine& place : places) by_build[build].lines.erase(place);
  }
  return by_build;
}

std::set<SourceLine> changed_lines(const std::string& diff) {
  std::set<SourceLine> places;
  std::istringstream lines(diff);
  std::string file;
  std::string previous;
  for (std::string line; std::getline(lines, line); previous = line) {
    if (line.starts_with("+++ ") && previous.starts_with("--- "))
      file = line.substr(4, line.find('\t') - 4);
    if (!line.starts_with("@@ ")) continue;
    int first = 0;
    int count = 1;  // Unless it says another.
    std::sscanf(&line[line.find('+')], "+%d,%d", &first, &count);
    for (; count > 0; --count) places.insert({file, first++});
  }
  return places;
}

std::set<SourceLine> lines_changed_since(const std::string& revision,
                                         const std::filesystem::path& root) {
  const auto diff = [&](std::vector<std::string> arguments) {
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
