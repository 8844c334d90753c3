#include "source_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "bench/run/callgrind_file.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "profile.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// That of binutils 2.40 takes a static function in a header for part of the file that includes it.
std::string addr2line() {
  return support::require_program({"llvm-addr2line", "addr2line"}, "llvm");
}

bool starts_with_any(const std::string& text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

// Debug information leaves out the class of a function that is inlined.
std::string without_scope(const std::string& function) {
  return function.substr(function.rfind(':') + 1);
}

// Bazel tells the compiler that the tree is /proc/self/cwd, with other projects under "external".
std::string real_path(const std::string& file, const Program& program) {
  if (!program.is_revision()) return file;
  const std::string common = common_folder_name / "";
  if (file.starts_with(common)) return program.checkout->folder() / file.substr(common.size());
  const std::string tree = "/proc/self/cwd/";
  if (!file.starts_with(tree) || file.starts_with(tree + "external/")) return file;
  return program.checkout->source() / file.substr(tree.size());
}

fs::path sources_of(const Program& program) {
  return program.is_revision() ? program.checkout->source() : "";
}

}  // namespace

bool was_edited(const std::string& key) {
  return key.find('+', key.find(end_of_function_key)) != std::string::npos && !key.ends_with("+0");
}

void require_source_map() {
  addr2line();
  support::require_program({"objdump"}, "binutils");
}

SourceMap::SourceMap(const Program& program, const Program& other,
                     const std::set<CodeAddress>& addresses)
    : program_(program), other_(other) {
  constexpr std::size_t most_arguments = 20'000;
  std::map<std::string, std::vector<std::uint64_t>> by_file;
  for (const CodeAddress& each : addresses) {
    std::vector<std::uint64_t>& waiting = by_file[each.file];
    waiting.push_back(each.address);
    if (waiting.size() == most_arguments) look_up(each.file, std::exchange(waiting, {}));
  }
  for (const auto& [file, waiting] : by_file) look_up(file, waiting);
}

bool SourceMap::is_own_file(const std::string& file) {
  return file.starts_with('/') && !starts_with_any(file, {"/lib", "/usr/lib"}) &&
         !starts_with_any(fs::path(file).filename(),
                          {"libstdc++", "libc++", "libgcc_s", "libbenchmark.", "libfriends4-"});
}

// For each address the output has that address, then two lines for each frame.
void SourceMap::look_up(const std::string& file, const std::vector<std::uint64_t>& addresses) {
  if (addresses.empty() || !file.starts_with('/')) return;
  support::Command command{
      {addr2line(), "--addresses", "--functions", "--inlines", "--demangle", "--exe=" + file},
      {{"DEBUGINFOD_URLS", ""}}};
  for (const std::uint64_t address : addresses)
    command.arguments.push_back(fmt::format("{:#x}", address));
  std::istringstream lines(support::run(command).out);
  CodeAddress current{file};
  for (std::string function, place; std::getline(lines, function);) {
    if (function.starts_with("0x")) {
      current.address = std::strtoull(function.c_str(), nullptr, 16);
    } else if (std::getline(lines, place) && function != "??") {
      const std::size_t colon = place.rfind(':');
      const std::size_t line = std::strtoul(&place[colon + 1], nullptr, 10);
      // Without a line the file is only the symbol table's guess.
      const bool has_path = line != 0 || place.find('/') != std::string::npos;
      frames_[current].push_back({readable_name(function),
                                  has_path ? real_path(place.substr(0, colon), program_) : "??",
                                  line});
    }
  }
}

const std::vector<CodeSite>& SourceMap::own_places(const CodeAddress& address) {
  const auto [found, is_new] = places_.try_emplace(address);
  if (!is_new || !is_own_file(address.file) || !frames_.contains(address)) return found->second;
  const std::vector<Frame>& frames = frames_[address];
  for (const Frame& frame : frames) {
    if (is_own_code(frame)) found->second.push_back(place_of(frame, frames.back().function));
  }
  return found->second;
}

std::vector<std::string> SourceMap::functions_at(const CodeAddress& address) const {
  if (!frames_.contains(address)) return {"(" + fs::path(address.file).filename().string() + ")"};
  return mapped(frames_.at(address), &Frame::function);
}

// A revision's own code is in its source folder, or generated in the build folder beside that. For
// a bare executable, all counts as its own that is not where compilers and libraries keep theirs.
bool SourceMap::is_own_code(const Frame& frame) const {
  const auto has = [&](const char* part) { return frame.file.find(part) != std::string::npos; };
  const bool is_library_or_worker =
      starts_with_any(frame.function, {"benchmark::", "friends4_", "__wrap_"});
  if (is_library_or_worker) return false;
  if (frame.file == "??") return !starts_with_any(frame.function, {"std::", "_"});
  if (has("/_deps/") || has("/include/benchmark/")) return false;
  if (program_.is_revision()) return frame.file.starts_with(program_.checkout->folder().string());
  return !frame.file.starts_with("/usr/include/") && !has("/lib/gcc/") && !has("/lib/clang/") &&
         !has("/include/c++/");
}

CodeSite SourceMap::place_of(const Frame& frame, const std::string& host) {
  if (frame.file == "??") return {{frame.function, frame.function}};
  const fs::path path = fs::path(frame.file).lexically_normal();
  const fs::path within_revision = path.lexically_relative(sources_of(program_));
  const bool in_revision = !within_revision.empty() && *within_revision.begin() != "..";
  const std::string file = in_revision ? within_revision : path.filename();

  const bool inlined = without_scope(frame.function) != without_scope(host);
  const Label function{without_scope(frame.function) + " " + file,
                       fmt::format("{} ({})", inlined ? frame.function + " in " + host : host,
                                   path.filename().string())};
  if (frame.line == 0) return {function, {}, inlined};
  const std::string text = text_of(path, frame.line);
  const std::string start = fmt::format("{:.57}", text);
  return {function,
          Label{function.key + end_of_function_key +
                    (in_revision ? key_of_line(within_revision, frame.line)
                                 : std::to_string(frame.line)),
                fmt::format("{}:{}  {}{}", file, frame.line, start, start == text ? "" : "...")},
          inlined};
}

// An edit above a line changes its number, so it goes by its text. A line that was edited itself
// goes by how far it is below the nearest text that both revisions have.
std::string SourceMap::key_of_line(const fs::path& file, std::size_t line) {
  const std::vector<std::string>& others = lines_of(sources_of(other_) / file);
  const auto is_in_both = [&](std::size_t number) {
    return std::ranges::find(others, text_of(sources_of(program_) / file, number)) != others.end();
  };
  std::size_t anchor = line;
  while (anchor > 1 && !is_in_both(anchor)) --anchor;
  return fmt::format("{}+{}", text_of(sources_of(program_) / file, anchor), line - anchor);
}

std::string SourceMap::text_of(const fs::path& file, std::size_t line) {
  const std::vector<std::string>& lines = lines_of(file);
  return line <= lines.size() ? lines[line - 1] : "";
}

// Without their indents.
const std::vector<std::string>& SourceMap::lines_of(const fs::path& file) {
  if (sources_.contains(file)) return sources_[file];
  std::vector<std::string>& lines = sources_[file];
  std::ifstream source(file);
  for (std::string each; std::getline(source, each);)
    lines.push_back(each.erase(0, each.find_first_not_of(" \t")));
  return lines;
}

}  // namespace friends4::bench
