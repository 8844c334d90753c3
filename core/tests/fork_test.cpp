// A child of a process with threads can deadlock if it allocates before its exec, but seldom does.
// To make that certain, this program has a malloc that aborts in any forked copy of it.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "core/support/process/cores.hpp"
#include "core/support/process/process.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): glibc's name.
extern "C" void* __libc_malloc(std::size_t size);

extern "C" void* malloc(std::size_t size) noexcept {
  static const pid_t test_process = getpid();
  if (getpid() != test_process) std::abort();
  return __libc_malloc(size);
}

namespace friends4::support {
namespace {

TEST(Fork, NothingAllocatesToStartMeasureAndEndACommand) {
  const Exit exit = run({.arguments = {"sh", "-c", "setsid sleep 1000 & echo $! >&4; echo $HOME"},
                         .environment = {{"HOME", "changed"}},
                         .directory = "/",
                         .core = usable_cores()[0],
                         .open_folder = "/"});
  EXPECT_EQ(exit.describe(), "exited with status 0");
  EXPECT_EQ(exit.out, "changed\n");
  EXPECT_EQ(kill(std::stoi(exit.answers), 0), -1);
}

TEST(Fork, NothingAllocatesToReportThatACommandCannotStart) {
  const Exit exit = run({.arguments = {"true"}, .directory = "/no such folder"});
  EXPECT_EQ(exit.describe(), "exited with status 127");
  EXPECT_EQ(exit.err, "true: No such file or directory\n");
}

TEST(Fork, ACopyThatAllocatesIsCaught) {
  Process copy([] { return static_cast<int>(usable_cores().size()); });
  EXPECT_EQ(copy.finish(tool_timeout).code, SIGABRT);
}

}  // namespace
}  // namespace friends4::support
