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
  /// Limits the resident bytes of the child and its descendants. It is enforced by polling, since
  /// an rlimit would stop ASan and the JVM from reserving address space.
  std::optional<std::size_t> memory_limit = {};
  std::filesystem::path open_folder = {};  ///< The child has it open as Process::folder_fd.
  /// If set, the child may print any amount, and at least the last megabyte of each stream is kept.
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
  Usage usage = {};     ///< `bytes_written` leaves out what it wrote to this process.

  [[nodiscard]] bool succeeded() const { return cause == Cause::exited && code == 0; }
  /// Returns words such as "exited with status 3".
  [[nodiscard]] std::string describe() const;
};

class Process {
 public:
  /// The child's descriptors: it reads the lines of `send` from one, and answers on the other.
  static constexpr int request_fd = 3;
  static constexpr int answer_fd = 4;
  static constexpr int folder_fd = 100;  ///< Above those that scripts choose for themselves.
  /// The most bytes that the child may print between two requests.
  static constexpr std::size_t output_limit = std::size_t{64} << 20;

  /// Throws if the program cannot be started.
  explicit Process(const Command& command);
  /// Runs `body` in a copy of this process, which must have only one thread.
  explicit Process(const std::function<int()>& body, std::optional<std::size_t> memory_limit = {});
  ~Process();

  /// Sends a request, and discards the child's stdout and stderr so far.
  void send(const std::string& line);
  /// Reads an answer up to `end`. Gives nullopt if the child ends or hits a limit: see `finish`.
  std::optional<std::string> receive(Seconds timeout, std::string_view end = "\n");
  /// Waits for the child to end. `watch` sees the output so far, many times a second.
  Exit finish(Seconds timeout, const std::function<void(const Exit&)>& watch = {});

  long bytes_received();

 private:
  void start_child(const std::function<int()>& body);
  bool collect_output_until(Seconds timeout, const std::function<bool()>& done);
  void fill_exit_from_report();
  bool read_pipes(int wait_milliseconds);
  bool uses_too_much_memory();
  void stop();

  DeferInterrupts defer_interrupts_;
  std::optional<std::size_t> memory_limit_;
  bool keeps_last_output_ = false;
  Clock::time_point last_memory_check_ = Clock::now();
  pid_t subreaper_ = 0;
  std::vector<int> descriptors_;  // Every end of a pipe that this process must close.
  int request_pipe_ = -1;
  std::map<int, std::string*> buffer_of_pipe_;  // For the pipes that are still being read.
  std::string subreaper_report_;  // Its raw bytes, which come once the child has ended.
  long bytes_received_ = 0;
  Exit exit_;
};

inline constexpr Seconds tool_timeout = std::chrono::minutes(30);

/// Returns pointers to the words, and then a null pointer, as `exec` takes them.
std::vector<char*> null_terminated(std::vector<std::string>& words);

Exit run(const Command& command, Seconds timeout = tool_timeout);
/// Runs a command, and returns its stdout without the last newline. Throws if it fails.
std::string output_of(const Command& command);
/// Runs a build, and shows Ninja's progress as a bar with this label.
Exit run_build(Command command, const std::string& label);
/// Returns the cause if the machine is to blame for a failed build: no disk, memory or time left.
std::optional<std::string> resource_failure_of(const Exit& build);

}  // namespace friends4::support
