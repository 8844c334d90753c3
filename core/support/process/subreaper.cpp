#include "subreaper.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace friends4::support {
namespace {

struct Child {
  pid_t id = 0;
  std::size_t resident_pages = 0;
};
using ChildrenByParent = std::map<pid_t, std::vector<Child>>;

ChildrenByParent read_process_tree() {
  ChildrenByParent children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    Child child{.id = std::atoi(entry.path().filename().c_str())};
    std::string line;
    if (child.id <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    // Field 2 of the line is "(name)", 3 the state, 4 the parent, and 24 the resident pages.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string skipped;
    pid_t parent = 0;
    fields >> skipped >> parent;
    for (int field = 5; field < 24; ++field) fields >> skipped;
    fields >> child.resident_pages;
    children[parent].push_back(child);
  }
  return children;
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
  double main_thread_nanoseconds = 0;
  std::ifstream("/proc/" + std::to_string(command) + "/schedstat") >> main_thread_nanoseconds;

  SubreaperReport report;
  rusage used{};
  wait4(command, &report.wait_status, 0, &used);
  report.usage = {.cpu_seconds = seconds_in(used.ru_utime) + seconds_in(used.ru_stime),
                  .main_thread_seconds = main_thread_nanoseconds / 1e9,
                  .waits = used.ru_nvcsw};
  // Reaping adds the child's I/O counts to ours, and a subreaper has written nothing itself.
  std::ifstream counts("/proc/self/io");
  for (std::string label; counts >> label;) {
    if (label == "wchar:") counts >> report.usage.bytes_written;
  }
  return report;
}

// Kills our children until none is left. Their orphans become our children, and are killed in turn.
void end_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    ChildrenByParent children = read_process_tree();
    for (const Child& child : children[getpid()]) {
      if (kill(child.id, SIGKILL) != 0) return;  // It now runs as another user: give up.
      waitpid(child.id, nullptr, 0);
    }
  }
}

}  // namespace

pid_t start_subreaper(const std::function<int()>& body, int report_descriptor) {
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
    end_descendants();
  }
  _exit(write(report_descriptor, &report, sizeof report) < 0 ? 1 : 0);
}

std::size_t resident_bytes(pid_t subreaper) {
  ChildrenByParent children = read_process_tree();
  std::vector<Child> queue{{.id = subreaper}};
  std::size_t pages = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    pages += queue[next].resident_pages;
    const std::vector<Child> its_children = std::move(children[queue[next].id]);
    queue.insert(queue.end(), its_children.begin(), its_children.end());
  }
  return pages * getpagesize();
}

}  // namespace friends4::support
