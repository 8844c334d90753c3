#include "programs/descendants.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

namespace friends4::programs {
namespace {

namespace fs = std::filesystem;

struct ProcessStatus {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t group = 0;
  std::size_t resident_pages = 0;
};

std::vector<ProcessStatus> all_processes() {
  std::vector<ProcessStatus> processes;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
    ProcessStatus process{.id = std::atoi(entry.path().filename().c_str())};
    std::string line;
    if (process.id <= 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0'))
      continue;
    // After the name come the state, the parent and the group, and 19 fields on, the memory.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string skipped;
    fields >> skipped >> process.parent >> process.group;
    for (int field = 0; field < 18; ++field) fields >> skipped;
    fields >> process.resident_pages;
    processes.push_back(process);
  }
  return processes;
}

std::vector<pid_t> children() {
  siginfo_t info{};
  if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return {};
  std::vector<pid_t> ids;
  for (const ProcessStatus& process : all_processes()) {
    if (process.parent == getpid()) ids.push_back(process.id);
  }
  return ids;
}

// A shell may leave us children that are not ours to end, such as the tee of `> >(tee log)`.
const std::vector<pid_t> inherited_children = children();

}  // namespace

void kill_orphans() {
  for (bool any = true; std::exchange(any, false);) {
    for (const pid_t id : children()) {
      if (std::ranges::count(inherited_children, id) != 0) continue;
      kill(id, SIGKILL);
      waitpid(id, nullptr, 0);
      any = true;
    }
  }
}

std::size_t resident_bytes(pid_t group) {
  std::size_t pages = 0;
  for (const ProcessStatus& process : all_processes())
    pages += process.group == group ? process.resident_pages : 0;
  return pages * getpagesize();
}

}  // namespace friends4::programs
