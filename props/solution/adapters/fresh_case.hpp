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

/// Returns nullopt if `run_case` returned. If the copy ended first, it returns a shell's status.
template <class Case>
std::optional<int> run_fresh_case(Case run_case) {
  constexpr int returned = 86;
  const pid_t copy = fork();
  if (copy < 0) {
    dprintf(4, "%s: %s\n", cannot_fork, std::strerror(errno));
    _exit(1);
  }
  if (copy == 0) {
    run_case();
    _exit(returned);
  }
  int status = 0;
  while (waitpid(copy, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) return 128 + WTERMSIG(status);
  return WEXITSTATUS(status) == returned ? std::nullopt : std::optional(WEXITSTATUS(status));
}

}  // namespace friends4::props
