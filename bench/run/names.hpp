// Reads the settings that Google Benchmark appends to a name, as in "sort/real_time/threads:4".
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

/// Whether it may use several cores. Threaded code often asks for real time or process time.
inline bool uses_threads(const std::string& name) {
  if (name.find("/threads:") != std::string::npos) return threads_of(name) > 1;
  return name.find("/real_time") != std::string::npos ||
         name.find("/process_time") != std::string::npos;
}

/// Turns "sort/8/min_time:0.5/threads:4" into "sort/8", or into "sort/8/threads:4".
inline std::string without_settings(std::string name, bool keep_threads) {
  for (const std::string setting :
       {"/threads:", "/real_time", "/manual_time", "/process_time",
        "/repeats:", "/iterations:", "/min_warmup_time:", "/min_time:"}) {
    const std::size_t at = name.rfind(setting);
    if (at == std::string::npos || (keep_threads && setting == "/threads:")) continue;
    const std::size_t end = name.find_first_not_of("0123456789.", at + setting.size());
    const bool is_whole_segment = end == std::string::npos || name[end] == '/';
    if (is_whole_segment) name.erase(at, end - at);
  }
  return name;
}

/// Turns "sort #2" into "sort". A Side adds such numbers to benchmarks that share a name.
inline std::string without_duplicate_number(const std::string& name) {
  const std::size_t hash = name.find_last_not_of("0123456789");
  const bool is_numbered = hash + 1 < name.size() && name.substr(0, hash + 1).ends_with(" #");
  return is_numbered ? name.substr(0, hash - 1) : name;
}

inline std::string first_line_of(std::string text) {
  text.erase(0, text.find_first_not_of('\n'));
  return text.substr(0, text.find('\n'));
}

/// A benchmark as its program lists it. If its name has several lines, `name` is the first.
struct Listed {
  std::string name;
  int occurrence = 1;    ///< 1 for the first benchmark of this name in its file, 2 for the second.
  std::size_t file = 0;  ///< Which of the side's executables has it.
};

}  // namespace friends4::bench
