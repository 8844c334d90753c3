// From an input that fails to all that a person needs to mend the fault.
#include <fmt/format.h>

#include "core/support/files.hpp"
#include "findings.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {
namespace {

std::optional<std::string> first_with_cause(const Fuzzer& fuzzer,
                                            const std::vector<std::string>& inputs,
                                            const std::string& cause,
                                            support::Clock::time_point end) {
  const support::ScratchFolder scratch;
  Files files;
  for (const std::string& input : inputs) {
    files.push_back(scratch / std::to_string(files.size()));
    support::write_file(files.back(), input);
  }
  for (std::size_t next = 0; support::Clock::now() < end; ++next) {
    const auto failure = fuzzer.first_failure(std::span(files).subspan(next));
    if (!failure) break;
    next += failure->index;
    if (read_cause(failure->log) == cause) return inputs[next];
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> InputFormat::simpler(const std::string& input) const {
  std::vector<std::string> inputs;
  for (std::size_t count = (input.size() + 1) / 2; count > 0 && inputs.size() < 500; count /= 2) {
    for (std::size_t first = 0; first < input.size(); first += count)
      inputs.push_back(std::string(input).erase(first, count));
  }
  return inputs;
}

std::string InputFormat::describe(const std::string& input, std::string_view log) const {
  constexpr std::size_t most_shown = 1000;
  return fmt::format("{}\nThe input, of {} bytes: {}{}\n", read_failure(log), input.size(),
                     string_literal(input.substr(0, most_shown)),
                     input.size() > most_shown ? "..." : "");
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += plain       ? std::string(1, c)
            : c == '\n' ? "\\n"
                        : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return text + '"';
}

std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause) {
  // Or each step would take the whole limit. The caller runs the result under the real one.
  if (cause.starts_with("timeout")) fuzzer.start.arguments.emplace_back("-timeout=1");
  const auto end = support::Clock::now() + std::chrono::seconds(30);
  while (auto simpler = first_with_cause(fuzzer, fuzzer.format->simpler(input), cause, end))
    input = std::move(*simpler);
  return input;
}

std::string describe_failure(const Fuzzer& fuzzer, const std::string& input, std::string log) {
  const bool has_no_lines = lacks_symbols(log);
  // Paths are from the root of the tree, since the folder of a build is gone when they are read.
  const std::string root = ' ' + (fuzzer.sources / "").string();
  for (std::size_t at = 0; root != " " && (at = log.find(root, at + 1)) != std::string::npos;)
    log.erase(at + 1, root.size() - 1);
  // The frames below the harness are libFuzzer's own.
  for (std::size_t at = 0; (at = log.find(" in fuzzer::Fuzzer::ExecuteCallback")) != log.npos;) {
    const std::size_t start = log.rfind('\n', at) + 1;
    std::size_t end = start;
    do end = std::min(log.find('\n', end), log.size() - 1) + 1;
    while (log.compare(end, 5, "    #") == 0);
    log.erase(start, end - start);
  }
  return fuzzer.format->describe(input, log) +
         (has_no_lines ? "For names and lines in this trace, install llvm-symbolizer (apt-get "
                         "install llvm), or name it in ASAN_SYMBOLIZER_PATH.\n"
                       : "");
}

}  // namespace friends4::fuzz
