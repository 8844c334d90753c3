#include <fmt/format.h>

#include "core/support/files.hpp"
#include "findings.hpp"

namespace friends4::fuzz {

Strings with_bytes_cut_out(const std::string& input) {
  Strings inputs;
  for (std::size_t chunk = (input.size() + 1) / 2; chunk > 0 && inputs.size() < 500; chunk /= 2) {
    for (std::size_t first = 0; first < input.size(); first += chunk)
      inputs.push_back(std::string(input).erase(first, chunk));
  }
  return inputs;
}

std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause) {
  // A short timeout keeps each step quick. The caller checks the result with the usual timeout.
  if (cause.starts_with("timeout")) fuzzer.base_command.arguments.emplace_back("-timeout=1");
  const auto end = support::Clock::now() + std::chrono::seconds(30);
  const support::ScratchFolder scratch;
  for (bool has_shrunk = true; has_shrunk && support::Clock::now() < end;) {
    Files candidates;
    for (const std::string& simpler : fuzzer.format.simpler(input)) {
      candidates.push_back(scratch / std::to_string(candidates.size()));
      support::write_file(candidates.back(), simpler);
    }
    has_shrunk = false;  // The first candidate that fails with `cause` becomes the input.
    fuzzer.replay_all(candidates, [&](const fs::path& file, const Failure& failure) {
      has_shrunk = failure.cause == cause;
      if (has_shrunk) input = support::read_file(file);
      return !has_shrunk && support::Clock::now() < end;
    });
  }
  return input;
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    const std::string escape = c == '\n' ? "\\n" : fmt::format("\\{:03o}", c);
    text += is_plain ? std::string(1, static_cast<char>(c)) : escape;
  }
  return text + '"';
}

std::string describe_bytes(const std::string& input, const std::string& report) {
  constexpr std::size_t most_shown = 1000;
  return fmt::format("{}\nThe input, of {} bytes: {}{}\n", report, input.size(),
                     string_literal(input.substr(0, most_shown)),
                     input.size() > most_shown ? "..." : "");
}

std::string describe_failure(const Fuzzer& fuzzer, const std::string& input,
                             const Failure& failure) {
  // In each stack, the frames from ExecuteCallback down are libFuzzer's own, and are left out.
  std::string report;
  bool is_below_harness = false;
  for (const std::string& line : support::split(failure.report)) {
    if (!line.starts_with("    #")) is_below_harness = false;
    is_below_harness |= line.find(" in fuzzer::Fuzzer::ExecuteCallback") != std::string::npos;
    if (!is_below_harness) report += line + '\n';
  }
  // " ROOT/src/a.c" becomes " src/a.c", since the build's folder is gone when the user reads this.
  const std::string root = ' ' + (fuzzer.source_root / "").string();
  for (auto at = report.find(root); root != " " && at != report.npos;
       at = report.find(root, at + 1))
    report.replace(at, root.size(), " ");
  const bool lacks_symbols = failure.place.file.empty() && report.find("    #0 ") != report.npos;
  return fuzzer.format.describe(input, report) +
         (lacks_symbols ? "For names and lines in this trace, install llvm-symbolizer (apt-get "
                          "install llvm), or name it in ASAN_SYMBOLIZER_PATH.\n"
                        : "");
}

}  // namespace friends4::fuzz
