#include "process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "cores.hpp"

namespace friends4::support {
namespace {

// Opens a pipe with both ends above descriptor 4, where the child's dup2 cannot overwrite them.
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

void throw_if_fork_failed(int fork_error) {
  if (fork_error != 0)
    throw std::system_error(fork_error, std::generic_category(), "cannot start a process");
}

// Cuts stdout and stderr down to their last megabyte, whenever one has grown past eight.
void drop_old_output(Exit& exit) {
  constexpr std::size_t megabyte = std::size_t{1} << 20;
  for (std::string* text : {&exit.out, &exit.err}) {
    if (text->size() > 8 * megabyte) text->erase(0, text->size() - megabyte);
  }
}

// Returns this process's environment as NAME=VALUE, with `changes` added or put in their place.
std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!changes.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string Exit::describe() const {
  if (cause == Cause::timed_out) return "did not end in time";
  if (cause == Cause::out_of_memory) return "passed the limit on memory";
  if (cause == Cause::flooded)
    return fmt::format("printed more than {} MB", Process::output_limit >> 20);
  if (cause == Cause::signalled)
    return fmt::format("was killed by signal {} ({})", code, strsignal(code));
  return fmt::format("exited with status {}", code);
}

Process::Process(const Command& command)
    : memory_limit_(command.memory_limit), keeps_last_output_(command.keeps_last_output) {
  std::vector<std::string> arguments = command.arguments;
  const std::optional<std::string> program = find_program({arguments.at(0)});
  if (!program)
    throw std::runtime_error(fmt::format("cannot run {}: no such program", arguments[0]));
  const std::string path = std::filesystem::absolute(*program);
  // The child must not allocate, since we may have other threads. So all is prepared here.
  std::vector<std::string> environment = environment_with(command.environment);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(environment);
  const std::vector<int> cores{command.core.value_or(0)};
  start_child([&] {
    if (command.core) pin_to(cores);
    if (!command.open_folder.empty())
      dup2(open(command.open_folder.c_str(), O_RDONLY | O_CLOEXEC), folder_fd);
    if (command.directory.empty() || chdir(command.directory.c_str()) == 0)
      execve(path.c_str(), argv.data(), envp.data());
    std::fprintf(stderr, "%s: %s\n", argv[0], std::strerror(errno));
    return 127;  // A shell's status for a command that cannot be run.
  });
}

Process::Process(const std::function<int()>& body, std::optional<std::size_t> memory_limit)
    : memory_limit_(memory_limit) {
  start_child(body);
}

void Process::start_child(const std::function<int()>& body) {
  throw_if_interrupted();
  const auto out = open_pipe();
  const auto err = open_pipe();
  const auto requests = open_pipe();
  const auto answers = open_pipe();
  const auto report = open_pipe();
  // We keep the read end of `requests` open too, so that a write to a dead child raises no SIGPIPE.
  descriptors_ = {out[0], err[0], answers[0], report[0], requests[0], requests[1]};
  request_pipe_ = requests[1];
  buffer_of_pipe_ = {{out[0], &exit_.out},
                     {err[0], &exit_.err},
                     {answers[0], &exit_.answers},
                     {report[0], &subreaper_report_}};
  const auto redirect_and_run_body = [&] {
    restore_default_interrupts();
    const rlimit no_core_dumps{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_dumps);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    dup2(requests[0], request_fd);
    dup2(answers[1], answer_fd);
    return body();
  };
  std::fflush(nullptr);  // Or the child would inherit our buffered output, and print it again.
  subreaper_ = start_subreaper(redirect_and_run_body, report[1]);
  const int fork_error = errno;
  for (const int end : {out[1], err[1], answers[1], report[1]}) close(end);
  throw_if_fork_failed(subreaper_ < 0 ? fork_error : 0);
}

Process::~Process() {
  stop();
  for (const int descriptor : descriptors_) close(descriptor);
}

void Process::send(const std::string& line) {
  exit_.out.clear();
  exit_.err.clear();
  const std::string text = line + '\n';
  if (write(request_pipe_, text.data(), text.size()) != std::ssize(text))
    throw std::system_error(errno, std::generic_category(), "writing to a child process");
}

std::optional<std::string> Process::receive(Seconds timeout, std::string_view end) {
  const auto has_answer = [&] { return exit_.answers.find(end) != std::string::npos; };
  if (!has_answer() && !collect_output_until(timeout, has_answer)) return std::nullopt;
  std::string answer = exit_.answers.substr(0, exit_.answers.find(end));
  exit_.answers.erase(0, answer.size() + end.size());
  return answer;
}

Exit Process::finish(Seconds timeout, const std::function<void(const Exit&)>& watch) {
  collect_output_until(timeout, [&] {
    if (watch) watch(exit_);
    return false;  // Go on until the child ends.
  });
  return exit_;
}

long Process::bytes_received() {
  read_pipes(/*wait_milliseconds=*/0);
  return bytes_received_;
}

// Returns true once `done` holds, or false if the child ends or hits a limit first: see `exit_`.
bool Process::collect_output_until(Seconds timeout, const std::function<bool()>& done) {
  const auto start = Clock::now();
  while (subreaper_ > 0) {
    throw_if_interrupted();
    const bool has_ended = !subreaper_report_.empty() || buffer_of_pipe_.empty();
    const bool read_some = read_pipes(/*wait_milliseconds=*/has_ended ? 0 : 10);
    if (done()) return true;
    if (keeps_last_output_) drop_old_output(exit_);
    if (exit_.out.size() + exit_.err.size() + exit_.answers.size() > output_limit) {
      exit_.cause = Exit::Cause::flooded;
    } else if (uses_too_much_memory()) {
      exit_.cause = Exit::Cause::out_of_memory;
    } else if (!has_ended && subreaper_report_.empty() && Clock::now() - start > timeout) {
      exit_.cause = Exit::Cause::timed_out;
    }
    const bool hit_a_limit = exit_.cause != Exit::Cause::exited;
    if (hit_a_limit || (has_ended && !read_some)) stop();
  }
  if (exit_.cause == Exit::Cause::exited) fill_exit_from_report();
  return false;
}

void Process::fill_exit_from_report() {
  SubreaperReport report{.wait_status = SIGKILL};  // No report means that the subreaper was killed.
  std::memcpy(&report, subreaper_report_.data(), std::min(subreaper_report_.size(), sizeof report));
  throw_if_fork_failed(report.fork_error);
  exit_.usage = report.usage;
  exit_.usage.bytes_written -= bytes_received_;
  const int status = report.wait_status;
  if (WIFSIGNALED(status)) exit_.cause = Exit::Cause::signalled;
  exit_.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

// Appends what each pipe has ready to its buffer. Returns false if none became ready in time.
bool Process::read_pipes(int wait_milliseconds) {
  std::vector<pollfd> pipes;
  for (const auto& [pipe, text] : buffer_of_pipe_) pipes.push_back({pipe, POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), wait_milliseconds) <= 0) return false;
  for (const pollfd& pipe : pipes) {
    if (pipe.revents == 0) continue;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(pipe.fd, chunk.data(), chunk.size());
    if (count > 0) buffer_of_pipe_[pipe.fd]->append(chunk.data(), count);
    if (count > 0 && buffer_of_pipe_[pipe.fd] != &subreaper_report_) bytes_received_ += count;
    if (count == 0) buffer_of_pipe_.erase(pipe.fd);  // The writer has closed it.
  }
  return true;
}

// Measuring reads all of /proc, so it is done at most every 50 ms. In between, this returns false.
bool Process::uses_too_much_memory() {
  if (!memory_limit_ || Clock::now() - last_memory_check_ < std::chrono::milliseconds(50))
    return false;
  last_memory_check_ = Clock::now();
  return resident_bytes(subreaper_) > *memory_limit_;
}

void Process::stop() {
  if (subreaper_ <= 0) return;
  kill(subreaper_, SIGTERM);  // The subreaper then kills the child and all its descendants.
  waitpid(std::exchange(subreaper_, 0), nullptr, 0);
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

Exit run_build(Command command, const std::string& label) {
  command.environment["NINJA_STATUS"] = "[step %f/%t] ";
  Progress progress;
  const auto show_latest_step = [&](const Exit& so_far) {
    const std::size_t status = so_far.out.rfind("[step ");
    double finished = 0;
    double total = 1;
    if (status != std::string::npos)
      std::sscanf(&so_far.out[status], "[step %lf/%lf]", &finished, &total);
    progress.show(finished / total, label);
  };
  return Process(command).finish(tool_timeout, show_latest_step);
}

std::optional<std::string> resource_failure_of(const Exit& build) {
  if (build.cause != Exit::Cause::exited) return "the build " + build.describe();
  for (const char* symptom :
       {"No space left on device", "Disk quota exceeded", "Cannot allocate memory",
        "virtual memory exhausted", "Killed signal terminated program",
        "unable to execute command: Killed"}) {
    if ((build.out + build.err).find(symptom) != std::string::npos) return symptom;
  }
  return std::nullopt;
}

}  // namespace friends4::support
