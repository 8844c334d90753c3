#include "programs/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <mutex>
#include <sstream>

#include "programs/descendants.hpp"

namespace friends4::programs {
namespace {

namespace fs = std::filesystem;

std::mutex children_mutex;
int live_children = 0;

// Both ends lie above the numbers that the child moves them to.
std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  for (int& end : ends) {
    const int moved = fcntl(end, F_DUPFD_CLOEXEC, Process::answer_fd + 1);
    close(end);
    end = moved;
  }
  return ends;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

void pin_to(int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

std::string Exit::describe() const {
  if (cause == Cause::timed_out) return "did not end in time";
  if (cause == Cause::out_of_memory) return "passed the limit on memory";
  if (cause == Cause::flooded)
    return fmt::format("printed more than {} MB", Process::output_limit >> 20);
  if (cause == Cause::signalled)
    return fmt::format("was killed by signal {} ({})", code, strsignal(code));
  return fmt::format("exited with status {}", code);
}

Process::Process(const Command& command) : memory_limit_(command.memory_limit) {
  std::vector<std::string> arguments = command.arguments;
  const std::optional<std::string> program = find_program({arguments.at(0)});
  if (!program)
    throw std::runtime_error(fmt::format("cannot run {}: no such program", arguments[0]));
  // All that allocates comes before the fork: another thread may hold the allocator's lock.
  const std::string path = fs::absolute(*program);
  std::vector<std::string> environment = environment_with(command.environment);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(environment);
  start([&] {
    if (command.core) pin_to(*command.core);
    if (command.directory.empty() || chdir(command.directory.c_str()) == 0) {
      execve(path.c_str(), argv.data(), envp.data());
    }
    perror(argv[0]);
    return 127;
  });
}

Process::Process(const std::function<int()>& body, std::optional<std::size_t> memory_limit)
    : memory_limit_(memory_limit) {
  start(body);
}

void Process::start(const std::function<int()>& body) {
  throw_if_interrupted();
  const auto [out, err, requests, answers] =
      std::array{open_pipe(), open_pipe(), open_pipe(), open_pipe()};
  // Holding the read end of `requests` too means that a write to a dead child raises no SIGPIPE.
  descriptors_ = {out[0], err[0], answers[0], requests[0], requests[1]};
  inputs_ = {{out[0], &exit_.out}, {err[0], &exit_.err}, {answers[0], &answers_}};
  requests_ = requests[1];

  std::fflush(nullptr);
  const std::lock_guard lock(children_mutex);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  id_ = fork();
  if (id_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    restore_default_interrupts();
    const rlimit no_core_dumps{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_dumps);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    dup2(requests[0], request_fd);
    dup2(answers[1], answer_fd);
    // An exception must not unwind into the parent's half of the stack.
    _exit([&]() noexcept { return body(); }());
  }
  const int fork_error = errno;
  for (const int end : {out[1], err[1], answers[1]}) close(end);
  if (id_ < 0) throw std::system_error(fork_error, std::generic_category(), "fork");
  setpgid(id_, id_);
  ++live_children;
}

Process::~Process() {
  stop();
  for (const int descriptor : descriptors_) close(descriptor);
}

void Process::send(const std::string& line) {
  exit_.out.clear();
  exit_.err.clear();
  const std::string text = line + '\n';
  if (write(requests_, text.data(), text.size()) != std::ssize(text)) {
    throw std::system_error(errno, std::generic_category(), "writing to a child process");
  }
}

std::optional<std::string> Process::receive(Seconds timeout) {
  const auto has_line = [this] { return answers_.find('\n') != std::string::npos; };
  if (!wait_until(timeout, has_line)) return std::nullopt;
  std::string line = answers_.substr(0, answers_.find('\n'));
  answers_.erase(0, line.size() + 1);
  return line;
}

Exit Process::finish(Seconds timeout) {
  wait_until(timeout, [] { return false; });
  stop();
  return exit_;
}

// False if the child ends, or is stopped at a limit, before `done`.
bool Process::wait_until(Seconds timeout, const std::function<bool()>& done) {
  const auto start = Clock::now();
  while (id_ > 0) {
    throw_if_interrupted();
    const bool ended = has_ended();
    const bool more = drain(ended ? 0 : 10);
    if (done()) return true;
    if (exit_.out.size() + exit_.err.size() + answers_.size() > output_limit) {
      exit_.cause = Exit::Cause::flooded;
    } else if (uses_too_much_memory()) {
      exit_.cause = Exit::Cause::out_of_memory;
    } else if (!ended && Clock::now() - start > timeout) {
      exit_.cause = Exit::Cause::timed_out;
    }
    if (exit_.cause != Exit::Cause::exited || (ended && !more)) stop();
  }
  return false;
}

bool Process::drain(int milliseconds) {
  if (inputs_.empty()) {
    usleep(milliseconds * 10);  // With all its pipes closed, a child is about to end.
    return false;
  }
  std::vector<pollfd> watched;
  for (const auto& input : inputs_) watched.push_back({input.first, POLLIN, 0});
  if (poll(watched.data(), watched.size(), milliseconds) <= 0) return false;
  for (const pollfd& input : watched) {
    if (input.revents == 0) continue;
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(input.fd, buffer.data(), buffer.size());
    if (count > 0) inputs_[input.fd]->append(buffer.data(), count);
    if (count == 0) inputs_.erase(input.fd);
  }
  return true;
}

// Leaves the child unreaped, so that its id still names its process group.
bool Process::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool Process::uses_too_much_memory() {
  if (!memory_limit_ || Clock::now() - memory_checked_ < std::chrono::milliseconds(50))
    return false;
  memory_checked_ = Clock::now();
  return resident_bytes(id_) > *memory_limit_;
}

void Process::stop() {
  if (id_ <= 0) return;
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  int status = 0;
  waitpid(id_, &status, 0);
  id_ = 0;
  if (exit_.cause == Exit::Cause::exited) {
    if (WIFSIGNALED(status)) exit_.cause = Exit::Cause::signalled;
    exit_.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  }
  const std::lock_guard lock(children_mutex);
  if (--live_children == 0) kill_orphans();
}

Exit run(const Command& command, Seconds timeout) { return Process(command).finish(timeout); }

std::string output_of(const Command& command) {
  Exit exit = run(command);
  if (!exit.succeeded()) {
    throw std::runtime_error(
        fmt::format("{} {}:\n{}{}", command.arguments[0], exit.describe(), exit.out, exit.err));
  }
  if (exit.out.ends_with('\n')) exit.out.pop_back();
  return exit.out;
}

std::optional<std::string> find_program(const std::vector<std::string>& names) {
  const auto is_program = [](const fs::path& path) {
    std::error_code ignored;
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
  };
  const char* const search_path = std::getenv("PATH");
  for (const std::string& name : names) {
    if (name.find('/') != std::string::npos) {
      if (is_program(name)) return name;
      continue;
    }
    std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (is_program(fs::path(folder) / name)) return fs::path(folder) / name;
    }
  }
  return std::nullopt;
}

std::string require_program(const std::vector<std::string>& names, const std::string& package) {
  if (const auto program = find_program(names)) return *program;
  throw std::runtime_error(
      fmt::format("this needs {}, which is not installed; on Debian or Ubuntu: apt-get install {}",
                  names.front(), package));
}

std::vector<int> usable_cores() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores.empty() ? std::vector{0} : cores;
}

}  // namespace friends4::programs
