#include "source_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

struct Frame {
  std::string function;
  std::string file;  // It is "??" if it is not known.
  std::size_t line = 0;
};

// Prefers LLVM's, since binutils 2.40 places a header's static functions in the including file.
std::string find_addr2line() {
  return support::require_program({"llvm-addr2line", "addr2line"}, "llvm");
}

bool starts_with_any(const std::string& text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

// Turns "Tree::find" into "find", which is all that debug information has once it is inlined.
std::string without_scope(const std::string& function) {
  return function.substr(function.rfind(':') + 1);
}

// Turns a path in the debug information into a path on disk. The compiler saw the checkout's folder
// as `common_folder_name`. Under Bazel it saw the source as /proc/self/cwd.
std::string real_path(const std::string& file, const Program& program) {
  if (!program.is_revision()) return file;
  const std::string common = common_folder_name / "";
  if (file.starts_with(common)) return program.checkout->folder() / file.substr(common.size());
  const std::string bazel_root = "/proc/self/cwd/";
  if (!file.starts_with(bazel_root) || file.starts_with(bazel_root + "external/")) return file;
  return program.checkout->source() / file.substr(bazel_root.size());
}

// Returns the frames at each address, the innermost first. It runs addr2line on one binary at a
// time, which prints "0xADDRESS", and then the lines "FUNCTION" and "FILE:LINE" for each frame.
std::map<CodeAddress, std::vector<Frame>> look_up_frames(const std::set<CodeAddress>& addresses,
                                                         const Program& program) {
  constexpr std::size_t most_arguments = 20'000;
  std::map<CodeAddress, std::vector<Frame>> frames;
  for (auto next = addresses.begin(); next != addresses.end();) {
    CodeAddress current{next->file};
    std::vector<std::string> words{find_addr2line(), "--addresses", "--functions",
                                   "--inlines",      "--demangle",  "--exe=" + current.file};
    while (next != addresses.end() && next->file == current.file && words.size() < most_arguments)
      words.push_back(fmt::format("{:#x}", next++->address));
    if (!current.file.starts_with('/')) continue;  // It is not a file on disk.

    std::istringstream lines(support::run({words, {{"DEBUGINFOD_URLS", ""}}}).out);
    for (std::string function, place; std::getline(lines, function);) {
      if (function.starts_with("0x")) {
        current.address = std::strtoull(function.c_str(), nullptr, 16);
      } else if (std::getline(lines, place) && function != "??") {
        const std::size_t colon = place.rfind(':');
        const std::size_t line = std::strtoul(&place[colon + 1], nullptr, 10);
        // A bare file name with line 0 is only a guess from the symbol table, so it is dropped.
        const bool has_path = line != 0 || place.find('/') != std::string::npos;
        const std::string file = has_path ? real_path(place.substr(0, colon), program) : "??";
        frames[current].push_back({readable_name(function), file, line});
      }
    }
  }
  return frames;
}

// A revision's own code is in its source folder, or generated in the build folder beside that. In a
// bare executable, it is all code outside the folders of compilers and libraries.
bool is_user_code(const Frame& frame, const Program& program) {
  const auto has = [&](const char* folder) { return frame.file.find(folder) != std::string::npos; };
  if (starts_with_any(frame.function, {"benchmark::", "friends4_", "__wrap_"})) return false;
  if (frame.file == "??") return !starts_with_any(frame.function, {"std::", "_"});
  if (has("/_deps/") || has("/include/benchmark/")) return false;
  if (program.is_revision()) return frame.file.starts_with(program.checkout->folder().string());
  return !frame.file.starts_with("/usr/include/") && !has("/lib/gcc/") && !has("/lib/clang/") &&
         !has("/include/c++/");
}

/// Gives frames their keys and names, from the source files of both sides.
class Labeller {
 public:
  Labeller(const Program& program, const Program& other)
      : sources_(program.is_revision() ? program.checkout->source() : ""),
        other_sources_(other.is_revision() ? other.checkout->source() : "") {}

  /// Labels the frame's function and line. `host` is the outermost function at the frame's address.
  /// A function that is inlined into it gets a name such as "find in run (tree.cpp)".
  CodeSite site_of(const Frame& frame, const std::string& host) {
    if (frame.file == "??") return {{frame.function, frame.function}};
    const fs::path path = fs::path(frame.file).lexically_normal();
    const fs::path relative = path.lexically_relative(sources_);
    const bool in_revision = !relative.empty() && *relative.begin() != "..";
    const std::string file = in_revision ? relative : path.filename();

    const bool inlined = without_scope(frame.function) != without_scope(host);
    const Label function{without_scope(frame.function) + " " + file,
                         fmt::format("{} ({})", inlined ? frame.function + " in " + host : host,
                                     path.filename().string())};
    if (frame.line == 0) return {function, {}, inlined};
    const std::string text = text_of(path, frame.line);
    const std::string excerpt = fmt::format("{:.57}", text);
    const std::string position =
        in_revision ? position_of(file, frame.line) : fmt::to_string(frame.line);
    const Label line{
        function.key + '\n' + position,
        fmt::format("{}:{}  {}{}", file, frame.line, excerpt, excerpt == text ? "" : "...")};
    return {function, line, inlined};
  }

 private:
  /// Identifies a line without its number, which any edit above it changes. Returns "TEXT+N": the
  /// line is N below the nearest text that both revisions have. N is 0 unless it was itself edited.
  std::string position_of(const fs::path& file, std::size_t line) {
    const std::vector<std::string>& other_lines = unindented_lines(other_sources_ / file);
    const fs::path path = sources_ / file;
    std::size_t anchor = line;
    while (anchor > 1 && std::ranges::count(other_lines, text_of(path, anchor)) == 0) --anchor;
    return fmt::format("{}+{}", text_of(path, anchor), line - anchor);
  }

  std::string text_of(const fs::path& file, std::size_t line) {
    const std::vector<std::string>& lines = unindented_lines(file);
    return line <= lines.size() ? lines[line - 1] : "";
  }

  const std::vector<std::string>& unindented_lines(const fs::path& file) {
    if (files_read_.contains(file)) return files_read_[file];
    std::vector<std::string>& lines = files_read_[file];
    std::ifstream source(file);
    for (std::string each; std::getline(source, each);)
      lines.push_back(each.erase(0, each.find_first_not_of(" \t")));
    return lines;
  }

  fs::path sources_;
  fs::path other_sources_;
  std::map<fs::path, std::vector<std::string>> files_read_;
};

}  // namespace

SourceMap map_source(const Program& program, const Program& other,
                     const std::set<CodeAddress>& addresses) {
  Labeller labeller(program, other);
  SourceMap source_map;
  for (const auto& [address, frames] : look_up_frames(addresses, program)) {
    for (const Frame& frame : frames) {
      source_map[address].functions.push_back(frame.function);
      if (is_user_binary(address.file) && is_user_code(frame, program))
        source_map[address].user_sites.push_back(labeller.site_of(frame, frames.back().function));
    }
  }
  // Code without symbols is named after its binary.
  for (const CodeAddress& address : addresses)
    source_map.insert({address, {{"(" + fs::path(address.file).filename().string() + ")"}}});
  return source_map;
}

bool is_user_binary(const std::string& file) {
  return file.starts_with('/') && !starts_with_any(file, {"/lib", "/usr/lib"}) &&
         !starts_with_any(fs::path(file).filename(),
                          {"libstdc++", "libc++", "libgcc_s", "libbenchmark.", "libfriends4-"});
}

// In a revision a line's key ends in "TEXT+N", where N is 0 if both revisions have the line.
bool was_edited(const std::string& key) {
  return key.find('+', function_of(key).size()) != std::string::npos && !key.ends_with("+0");
}

void require_source_map() {
  find_addr2line();
  support::require_program({"objdump"}, "binutils");
}

}  // namespace friends4::bench
