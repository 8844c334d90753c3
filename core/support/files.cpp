#include "files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace friends4::support {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error = errno) {
  throw std::runtime_error(
      fmt::format("{}: cannot {}: {}", path.string(), action, std::strerror(error)));
}

bool try_write(const fs::path& path, std::string_view content, std::ios::openmode mode) {
  std::ofstream file(path, std::ios::binary | mode);
  file.write(content.data(), std::ssize(content));
  file.close();
  return !file.fail();
}

// A device, a pipe or an open descriptor, such as /dev/stdout, cannot be replaced like a file.
bool must_be_appended_to(const fs::path& path) {
  const bool names_descriptor =
      std::ranges::any_of(std::array{"/dev/std", "/dev/fd/", "/proc/self/fd/"},
                          [&](const char* start) { return path.string().starts_with(start); });
  return fs::exists(path) && (names_descriptor || !fs::is_regular_file(path));
}

// Also works for files that do not exist yet, by comparing their resolved paths.
bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  const auto real = [&](const fs::path& path) { return weakly_canonical(absolute(path), ignored); };
  return fs::equivalent(one, other, ignored) || real(one) == real(other);
}

}  // namespace

std::ifstream open_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  if (fs::is_directory(path)) fail("read", path, EISDIR);
  return file;
}

std::string read_file(const fs::path& path) {
  constexpr std::size_t limit = std::size_t{256} << 20;
  std::ifstream file = open_file(path);
  std::string content;
  for (std::array<char, 1 << 16> buffer; file;) {
    file.read(buffer.data(), buffer.size());
    content.append(buffer.data(), file.gcount());
    if (content.size() > limit) fail("read more than 256 MB", path, EFBIG);
  }
  if (file.bad()) fail("read", path);
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  if (must_be_appended_to(path)) {
    flush_stdout();
    if (!try_write(path, content, std::ios::app)) fail("write", path);
    return;
  }
  const DeferInterrupts defer;
  const fs::path target = fs::weakly_canonical(path);  // Replace a link's target, not the link.
  const fs::path partial = fmt::format("{}.{}.partial", target.string(), getpid());
  const auto copy_permissions = [&] {
    return !fs::exists(target) ||
           chmod(partial.c_str(), static_cast<mode_t>(fs::status(target).permissions())) == 0;
  };
  if (!try_write(partial, content, std::ios::trunc) || !copy_permissions() ||
      std::rename(partial.c_str(), target.c_str()) != 0) {
    const int error = errno;
    std::remove(partial.c_str());
    fail("write", path, error);
  }
}

void require_safe_outputs(const std::vector<std::string>& outputs,
                          std::vector<std::string> inputs) {
  for (const std::string& output : outputs) {
    if (output.empty()) continue;
    if (fs::is_directory(output)) fail("write", output, EISDIR);
    const fs::path file_or_folder =
        fs::exists(output) ? fs::path(output) : fs::absolute(output).parent_path();
    if (access(file_or_folder.c_str(), W_OK) != 0) fail("write", output);
    if (must_be_appended_to(output)) continue;
    if (fs::weakly_canonical(output).filename() == settings_file_name)
      throw std::invalid_argument(output + " is for a project's settings; choose another name");
    for (const std::string& other : inputs) {
      if (other.empty() || !is_same_file(output, other)) continue;
      throw std::invalid_argument(
          output + ": this command already reads or writes that file; choose another name");
    }
    inputs.push_back(output);  // Later outputs must differ from this one too.
  }
}

std::vector<std::string> split(const std::string& text, char end) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, end);) parts.push_back(part);
  return parts;
}

void write_stdout(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
    fail("write", "standard output");
}

void flush_stdout() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("write", "standard output");
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "friends4-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;

  // Fork a shell that removes the folder once our destructor writes a line to the pipe, or once we
  // die and the pipe closes. It has its own session, so that signals to our group do not kill it.
  const char* const script =
      R"(read -r _; PATH=$PATH:/bin; rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; })";
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0 || (remover_pid_ = fork()) < 0) fail("guard", name);
  if (remover_pid_ > 0) return;
  setsid();
  dup2(pipe_[0], STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_WRONLY), output);
  execl("/bin/sh", "sh", "-c", script, name.c_str(), nullptr);
  _exit(1);
}

ScratchFolder::~ScratchFolder() {
  if (write(pipe_[1], "\n", 1) == 1) {  // Tell the shell to remove the folder, and wait for it.
    while (waitpid(remover_pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  for (const int end : pipe_) close(end);
}

}  // namespace friends4::support
