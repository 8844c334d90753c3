// Credits each instruction to the function and line that a programmer would look at.
#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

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

bool is_own_code(const std::string& file) {
  const auto has = [&](const char* part) { return file.find(part) != std::string::npos; };
  return !file.starts_with("??") && !file.starts_with("/usr/include/") && !has("/lib/gcc/") &&
         !has("/lib/clang/") && !has("/include/c++/") && !has("/include/hwy/");
}

// Callgrind knows only the function that code was inlined into. addr2line lists the inlined ones,
// innermost first, and the first that is not a library's gets the credit.
std::map<std::uint64_t, Frame> inlined_frames(const fs::path& program,
                                              const std::set<std::uint64_t>& addresses) {
  constexpr std::size_t most_arguments = 20'000;
  std::map<std::uint64_t, Frame> frames;
  for (auto next = addresses.begin(); next != addresses.end();) {
    support::Command command{
        {"addr2line", "--addresses", "--functions", "--inlines", "--demangle", "--exe", program}};
    while (next != addresses.end() && command.arguments.size() < most_arguments)
      command.arguments.push_back(fmt::format("{:x}", *next++));
    std::istringstream lines(support::run(command).out);
    std::uint64_t address = 0;
    for (std::string function, place; std::getline(lines, function);) {
      if (function.starts_with("0x")) {
        address = std::strtoull(function.c_str(), nullptr, 16);
      } else if (std::getline(lines, place) && is_own_code(place)) {
        const std::size_t colon = place.rfind(':');
        frames.emplace(address, Frame{function, place.substr(0, colon),
                                      std::strtoull(&place[colon + 1], nullptr, 10)});
      }
    }
  }
  return frames;
}

class Sources {
 public:
  explicit Sources(fs::path folder) : folder_(std::move(folder)) {}

  /// Within the project, if it is a file of this revision.
  [[nodiscard]] std::string short_path(const std::string& file) const {
    constexpr std::string_view root = "/source/";
    const std::size_t at = file.rfind(root);
    if (folder_.empty() || at == std::string::npos) return fs::path(file).filename();
    return fs::path(file.substr(at + root.size())).lexically_normal();
  }

  /// Empty if unknown.
  std::string text(const std::string& path, std::uint64_t line) {
    const auto entry = files_.try_emplace(path);
    std::vector<std::string>& lines = entry.first->second;
    if (entry.second && !folder_.empty()) {
      std::ifstream file(folder_ / path);
      for (std::string each; std::getline(file, each);)
        lines.push_back(each.erase(0, each.find_first_not_of(' ')));
    }
    return line - 1 < lines.size() ? lines[line - 1] : "";
  }

 private:
  fs::path folder_;
  std::map<std::string, std::vector<std::string>> files_;
};

void credit(Profile::Part& part, std::string name, const Counts& counts, double iterations) {
  if (part.name.empty()) part.name = std::move(name);
  part.counts.add(counts, 1 / iterations);
}

}  // namespace

Profile attribute(const std::vector<Site>& sites, const Side& side, double iterations) {
  const std::string program = fs::canonical(side.program);
  std::set<std::uint64_t> addresses;
  for (const Site& site : sites) {
    if (site.object == program) addresses.insert(site.address);
  }
  const std::map<std::uint64_t, Frame> frames = inlined_frames(program, addresses);

  Sources sources(side.sources);
  Profile profile;
  for (const Site& site : sites) {
    const auto inlined = site.object == program ? frames.find(site.address) : frames.end();
    const Frame frame =
        inlined != frames.end() ? inlined->second : Frame{site.function, site.file, site.line};
    const std::string function = readable_name(frame.function);
    const std::string host = readable_name(site.function);
    const std::string file = sources.short_path(frame.file);
    // Without its class, which debug information leaves out once the function is inlined.
    const auto last_part = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
    const bool has_file = frame.line != 0;
    std::string name =
        last_part(function) == last_part(host) ? host : fmt::format("{} in {}", function, host);
    if (has_file) name += fmt::format(" ({})", fs::path(file).filename().string());
    credit(profile.functions[has_file ? last_part(function) + " " + file : function], name,
           site.counts, iterations);

    // A line is known by its text, since an edit above it changes its number.
    const std::string text = sources.text(file, frame.line);
    const std::string key = fmt::format("{} {} {}", file, last_part(function),
                                        text.empty() ? std::to_string(frame.line) : text);
    if (has_file)
      credit(profile.lines[key], fmt::format("{}:{}  {:.60}", file, frame.line, text), site.counts,
             iterations);
    profile.total.add(site.counts, 1 / iterations);
  }
  return profile;
}

}  // namespace friends4::bench
