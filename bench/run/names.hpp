// What a benchmark's name tells of it. Google Benchmark appends its settings there.
#pragma once

#include <cstdlib>
#include <string>

namespace friends4::bench {

/// Returns the number after a label such as "/threads:", or `fallback`.
inline double setting_in(const std::string& name, const std::string& label, double fallback) {
  const std::size_t at = name.rfind(label);
  return at == std::string::npos ? fallback : std::atof(&name[at + label.size()]);
}

inline int threads_of(const std::string& name) {
  return static_cast<int>(setting_in(name, "/threads:", 1));
}
inline double min_seconds_of(const std::string& name) { return setting_in(name, "/min_time:", 0); }
inline bool has_fixed_iterations(const std::string& name) {
  return setting_in(name, "/iterations:", 0) > 0;
}

inline bool asks_for_wall_clock(const std::string& name) {
  return name.find("/real_time") != std::string::npos ||
         name.find("/manual_time") != std::string::npos;
}

/// Whether it may run on several cores at once, and so must not be pinned to one.
inline bool uses_threads(const std::string& name) {
  if (name.find("/threads:") != std::string::npos) return threads_of(name) > 1;
  return name.find("/real_time") != std::string::npos ||
         name.find("/process_time") != std::string::npos;
}

/// Removes the settings from a name. The threads can be kept, since they change the work.
inline std::string without_settings(std::string name, bool keep_threads) {
  for (const std::string setting :
       {"/threads:", "/real_time", "/manual_time", "/process_time",
        "/repeats:", "/iterations:", "/min_warmup_time:", "/min_time:"}) {
    const std::size_t at = name.rfind(setting);
    if (at == std::string::npos || (keep_threads && setting == "/threads:")) continue;
    const std::size_t end = name.find_first_not_of("0123456789.", at + setting.size());
    if (end == std::string::npos || name[end] == '/') name.erase(at, end - at);
  }
  return name;
}

/// Removes the " #2" that a side gives to the second benchmark of one name.
inline std::string unnumbered(const std::string& name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  const bool is_numbered = mark + 1 < name.size() && name.substr(0, mark + 1).ends_with(" #");
  return is_numbered ? name.substr(0, mark - 1) : name;
}

inline std::string first_line_of(std::string name) {
  name.erase(0, name.find_first_not_of('\n'));
  return name.substr(0, name.find('\n'));
}

/// A benchmark as its own program knows it. Of a name with several lines, only the first is known.
struct Listed {
  std::string name;
  int namesake = 1;      ///< Its place among the benchmarks of that name.
  std::size_t file = 0;  ///< Which of the side's executables has it.
};

}  // namespace friends4::bench
