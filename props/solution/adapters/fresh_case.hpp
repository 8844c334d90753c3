// Runs a case of a C++ solution in a copy of the process, so that it starts with new globals.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <optional>

namespace friends4::props {

/// An answer that starts with this reports a fault of the machine, and not of the solution.
inline constexpr const char* cannot_fork = "cannot start a process";

/// Forks and calls `run_case`. Returns nullopt if it returned. If it crashed or called `exit`,
/// returns the status as a shell would give it.
template <class Case>
std::optional<int> run_fresh_case(Case run_case) {
  constexpr int case_returned = 86;  // Not 0, so that a solution's `exit(0)` is noticed.
  const pid_t child = fork();
  if (child < 0) {
    dprintf(4, "%s: %s\n", cannot_fork, std::strerror(errno));  // 4 is for the adapter's answers.
    _exit(1);
  }
  if (child == 0) {
    run_case();
    _exit(case_returned);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) return 128 + WTERMSIG(status);
  return WEXITSTATUS(status) == case_returned ? std::nullopt : std::optional(WEXITSTATUS(status));
}

}  // namespace friends4::props
