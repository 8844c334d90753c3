// Child processes. Arguments never pass through a shell, and no descendant outlives its Process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/support/ending.hpp"
#include "subreaper.hpp"

namespace friends4::support {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return Seconds(Clock::now() - start).count();
}

struct Command {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment = {};  ///< On top of this process's own.
  std::filesystem::path directory = {};
  std::optional<int> core = {};  ///< The one CPU to run on.
  /// Resident bytes of the child and its descendants. They are watched, since an rlimit would stop
  /// ASan and the JVM from reserving address space.
  std::optional<std::size_t> memory_limit = {};
  std::filesystem::path open_folder = {};  ///< The child has it open as Process::folder_fd.
  /// It may print any amount on stdout and stderr, and only the last megabyte of each is kept.
  bool keeps_last_output = false;

  bool operator==(const Command&) const = default;
};

struct Exit {
  enum class Cause { exited, signalled, timed_out, flooded, out_of_memory };

  Cause cause = Cause::exited;
  int code = 0;  ///< The status or the signal.
  std::string out;
  std::string err;
  std::string answers;  ///< What it wrote to Process::answer_fd, and `receive` has not taken.
  Usage usage = {};     ///< Without the bytes that it wrote to this process.

  [[nodiscard]] bool succeeded() const { return cause == Cause::exited && code == 0; }
  /// Such as "was killed by SIGSEGV".
  [[nodiscard]] std::string describe() const;
};

class Process {
 public:
  /// The child reads what `send` writes on the first, and answers on the second, in lines.
  static constexpr int request_fd = 3;
  static constexpr int answer_fd = 4;
  static constexpr int folder_fd = 100;  ///< Above those that scripts choose for themselves.
  /// On stdout and stderr together, between two requests.
  static constexpr std::size_t output_limit = std::size_t{64} << 20;

  /// Throws if the program cannot be started.
  explicit Process(const Command& command);
  /// Runs `body` in a copy of this process, which must have only one thread.
  explicit Process(const std::function<int()>& body, std::optional<std::size_t> memory_limit = {});
  ~Process();

  /// Forgets the output so far.
  void send(const std::string& line);
  /// Its answer up to `end`. Nothing if it ends or passes a limit first; `finish` then tells which.
  std::optional<std::string> receive(Seconds timeout, std::string_view end = "\n");
  /// `watch` is shown the output so far, many times a second.
  Exit finish(Seconds timeout, const std::function<void(const Exit&)>& watch = {});

  /// All that it has written to this process so far.
  long bytes_received();

 private:
  void start(const std::function<int()>& body);
  bool wait_until(Seconds timeout, const std::function<bool()>& done);
  bool drain(int milliseconds);
  bool uses_too_much_memory();
  void stop();

  DeferInterrupts defer_;
  std::optional<std::size_t> memory_limit_;
  bool keeps_last_output_ = false;
  Clock::time_point memory_checked_ = Clock::now();
  pid_t subreaper_ = 0;
  std::vector<int> descriptors_;  // Every end that this process holds; `send` uses the last.
  std::map<int, std::string*> inputs_;
  std::string report_;
  long bytes_received_ = 0;
  Exit exit_;
};

inline constexpr Seconds tool_timeout = std::chrono::minutes(30);

Exit run(const Command& command, Seconds timeout = tool_timeout);
/// Its stdout without the last newline. Throws, with its stderr, unless it succeeds.
std::string output_of(const Command& command);
/// Runs a command that runs Ninja, and shows how far that has come, under `label`.
Exit run_build(Command command, const std::string& label);
/// Why a build failed, if it was for want of disk, memory or time, and not for its source.
std::optional<std::string> machines_fault(const Exit& build);

}  // namespace friends4::support
