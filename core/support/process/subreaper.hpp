// A subreaper stands between this process and each command that it starts. It adopts whatever the
// command leaves behind, so its children are the command's descendants and no others.
//
//     friends4 -- subreaper -- command -- ...
//                          \-- an orphan, or a child that called setsid
#pragma once

#include <sys/types.h>

#include <climits>
#include <cstddef>
#include <functional>

namespace friends4::support {

/// What a command has used, with its threads and the children that it waited for.
struct Usage {
  double cpu_seconds = 0;
  double main_thread_seconds = 0;  ///< 0 where the kernel does not tell.
  long waits = 0;                  ///< Voluntary context switches.
  long bytes_written = LONG_MAX;   ///< To files, pipes and sockets. LONG_MAX if it is unknown.
};

/// What a subreaper writes to its parent once the command and all its descendants have ended.
struct SubreaperReport {
  int fork_error = 0;
  int wait_status = 0;
  Usage usage = {};
};

/// Forks a subreaper, which forks again to run `body`. Returns its id, or -1. When `body` ends, or
/// the calling thread does, or on SIGTERM, it kills its descendants and writes a SubreaperReport.
pid_t start_subreaper(const std::function<int()>& body, int report_descriptor);

/// Adds up the resident memory of the subreaper and all its descendants.
std::size_t resident_bytes(pid_t subreaper);

}  // namespace friends4::support
