#pragma once

#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "ending.hpp"

namespace friends4::support {

inline constexpr const char* settings_file_name = "friends4.json";

// Each of these throws an error that names the file and the cause.

std::ifstream open_file(const std::filesystem::path& path);
/// Refuses a file of more than 256 MB.
std::string read_file(const std::filesystem::path& path);
/// Writes atomically: an interrupt or a full disk leaves what was there before.
void write_file(const std::filesystem::path& path, std::string_view content);
/// Checks that each output is writable, and is not an input, another output or a project's
/// settings. Empty names are skipped. Call it before long work, or a typo could lose the result.
void require_safe_outputs(const std::vector<std::string>& outputs,
                          std::vector<std::string> inputs = {});

/// Splits text at each `end`, by default into lines. Both "a\nb" and "a\nb\n" give {"a", "b"}.
std::vector<std::string> split(const std::string& text, char end = '\n');

void write_stdout(std::string_view text);
void flush_stdout();

/// A private temporary folder. It is removed with its contents, even if this process is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  DeferInterrupts defer_interrupts_;
  std::filesystem::path path_;
  std::array<int, 2> pipe_{};
  int remover_pid_ = 0;  // The shell that removes the folder.
};

}  // namespace friends4::support
