// Nothing here may allocate after the fork. Another thread could have held the allocator's lock at
// that moment, and a sanitizer's allocator then stays locked in the child for ever.
#include "subreaper.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

namespace friends4::support {
namespace {

using Directory = std::unique_ptr<DIR, int (*)(DIR*)>;

Directory open_proc() { return {opendir("/proc"), closedir}; }

// Returns the start of /proc/PROCESS/NAME as a C string, which is empty if it cannot be read.
std::array<char, 1024> read_proc_file(auto process, const char* name) {
  std::array<char, 64> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/{}/{}", process, name);
  std::array<char, 1024> text{};
  const int file = open(path.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  if (read(file, text.data(), text.size() - 1) < 0) text[0] = '\0';
  close(file);
  return text;
}

// Calls `visit(id, parent)` for every process on the machine.
void for_each_process(const Directory& proc, auto visit) {
  if (!proc) return;
  rewinddir(proc.get());
  while (const dirent* entry = readdir(proc.get())) {
    const pid_t id = std::atoi(entry->d_name);
    if (id <= 0) continue;
    // The line is "ID (NAME) STATE PARENT ...", and the name may contain anything.
    const auto line = read_proc_file(id, "stat");
    const char* const name_end = std::strrchr(line.data(), ')');
    pid_t parent = 0;
    if (name_end != nullptr && std::sscanf(name_end, ") %*c %d", &parent) == 1) visit(id, parent);
  }
}

// Leaves the command unreaped, so that no other process can get its id before we signal it.
void wait_for_exit_or_sigterm(pid_t command) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  siginfo_t ended{};
  while (ended.si_pid == 0 && sigwaitinfo(&awaited, nullptr) != SIGTERM)
    waitid(P_PID, command, &ended, WEXITED | WNOHANG | WNOWAIT);
}

double seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

SubreaperReport reap_with_usage(pid_t command) {
  // The main thread's CPU time can be read only before the process is reaped.
  siginfo_t ended{};
  waitid(P_PID, command, &ended, WEXITED | WNOWAIT);
  const double main_thread_nanoseconds = std::atof(read_proc_file(command, "schedstat").data());

  SubreaperReport report;
  rusage used{};
  wait4(command, &report.wait_status, 0, &used);
  report.usage = {.cpu_seconds = seconds_in(used.ru_utime) + seconds_in(used.ru_stime),
                  .main_thread_seconds = main_thread_nanoseconds / 1e9,
                  .waits = used.ru_nvcsw};
  // Reaping adds the child's I/O counts to ours, and a subreaper has written nothing itself.
  const auto counts = read_proc_file("self", "io");
  std::sscanf(counts.data(), "rchar: %*s wchar: %ld", &report.usage.bytes_written);
  return report;
}

// Kills our children until none is left. Their orphans become our children, and are killed in turn.
void end_descendants(const Directory& proc) {
  // The loop also ends if the children that are left run as another user, and cannot be killed.
  for (bool killed_any = true; killed_any && waitpid(-1, nullptr, WNOHANG) >= 0;) {
    killed_any = false;
    for_each_process(proc, [&](pid_t id, pid_t parent) {
      if (parent != getpid() || kill(id, SIGKILL) != 0) return;
      waitpid(id, nullptr, 0);
      killed_any = true;
    });
  }
}

}  // namespace

pid_t start_subreaper(const std::function<int()>& body, int report_descriptor) {
  const Directory proc = open_proc();  // Opening it allocates, but reading it does not.
  // Signals are blocked from before the fork, so that the subreaper misses none.
  sigset_t all_signals;
  sigset_t original_mask;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_SETMASK, &all_signals, &original_mask);
  if (const pid_t subreaper = fork(); subreaper != 0) {
    pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);
    return subreaper;
  }
  // From here on, this is the subreaper.
  setpgid(0, 0);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the kernel would reap the command for us.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const pid_t command = fork();
  if (command == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pthread_sigmask(SIG_SETMASK, &original_mask, nullptr);
    // `noexcept` keeps an exception from unwinding into the stack frames copied from the parent.
    _exit([&]() noexcept { return body(); }());
  }
  SubreaperReport report{.fork_error = command < 0 ? errno : 0};
  if (command > 0) {
    wait_for_exit_or_sigterm(command);
    kill(-command, SIGKILL);  // Its process group, which the command itself may have left.
    kill(command, SIGKILL);
    report = reap_with_usage(command);
    end_descendants(proc);
  }
  _exit(write(report_descriptor, &report, sizeof report) < 0 ? 1 : 0);
}

std::size_t resident_bytes(pid_t subreaper) {
  std::map<pid_t, std::vector<pid_t>> children;
  for_each_process(open_proc(), [&](pid_t id, pid_t parent) { children[parent].push_back(id); });
  std::vector<pid_t> family{subreaper};
  std::size_t total_pages = 0;
  for (std::size_t next = 0; next < family.size(); ++next) {
    std::size_t pages = 0;  // The second number of the file is the resident size.
    std::sscanf(read_proc_file(family[next], "statm").data(), "%*s %zu", &pages);
    total_pages += pages;
    const std::vector<pid_t> its_children = std::move(children[family[next]]);
    family.insert(family.end(), its_children.begin(), its_children.end());
  }
  return total_pages * getpagesize();
}

}  // namespace friends4::support
