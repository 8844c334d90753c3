// friends4 fuzz replay
#include <fmt/core.h>

#include "commands.hpp"
#include "core/support/files.hpp"
#include "core/support/quoting.hpp"
#include "reproducer.hpp"
#include "stored_inputs.hpp"

namespace friends4::fuzz {
namespace {

/// Whether all pass.
bool replay_all(const Fuzzer& fuzzer, std::span<const std::filesystem::path> files) {
  const auto say = [&](const std::filesystem::path& file, std::string_view result) {
    support::write_stdout(
        fmt::format("{}: {} {}\n", support::printable(file.string()), fuzzer.name, result));
  };
  bool all_pass = true;
  while (const auto failure = fuzzer.first_failure(files)) {
    for (const auto& file : files.first(failure->index)) say(file, "ok");
    say(files[failure->index], "FAILED");
    support::write_stdout("\n" + describe_finding(fuzzer, files[failure->index], failure->log));
    files = files.subspan(failure->index + 1);
    all_pass = false;
  }
  for (const auto& file : files) say(file, "ok");
  return all_pass;
}

}  // namespace

int replay_command(const Workspace& workspace, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::filesystem::path(path).filename().string().starts_with("solution-"))
      throw std::invalid_argument(path +
                                  " is a solution's; its report has the command to replay it");
    if (!std::filesystem::is_directory(path)) support::open_file(path);
  }
  const std::vector<Fuzzer> fuzzers = workspace.fuzzers({});
  bool all_pass = true;
  std::size_t count = 0;
  for (const std::string& path : paths) {
    const auto inputs = sort_stored_inputs(path, fuzzers);
    for (std::size_t index = 0; index < fuzzers.size(); ++index) {
      all_pass &= replay_all(fuzzers[index], inputs[index]);
      count += inputs[index].size();
    }
  }
  if (count == 0) throw std::invalid_argument(paths.front() + " has no input to replay");
  return all_pass ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
