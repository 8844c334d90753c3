// What a benchmark's name tells of it. Google Benchmark appends its settings there.
#pragma once

#include <cstdlib>
#include <string>

namespace friends4::bench {

/// The number after a label such as "/threads:", or `fallback`.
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

inline bool counts_process_time(const std::string& name) {
  return name.find("/process_time") != std::string::npos;
}

inline bool asks_for_wall_clock(const std::string& name) {
  return name.find("/real_time") != std::string::npos ||
         name.find("/manual_time") != std::string::npos;
}

/// Whether it may run on several cores at once, and so must not be pinned to one.
inline bool uses_threads(const std::string& name) {
  if (name.find("/threads:") != std::string::npos) return threads_of(name) > 1;
  return name.find("/real_time") != std::string::npos || counts_process_time(name);
}

/// For a `count` above 1, "NAME #2" and so on.
inline std::string numbered(const std::string& name, std::size_t count) {
  return count == 1 ? name : name + " #" + std::to_string(count);
}

/// The name that the program knows.
inline std::string unnumbered(const std::string& name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  const bool is_numbered = mark + 1 < name.size() && name.substr(0, mark + 1).ends_with(" #");
  return is_numbered ? name.substr(0, mark - 1) : name;
}

/// Its place among the benchmarks of its name, from 1.
inline int namesake_of(const std::string& name) {
  return unnumbered(name) == name ? 1 : static_cast<int>(setting_in(name, " #", 1));
}

}  // namespace friends4::bench
