#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "ending.hpp"

namespace friends4::support {

// Each of these throws an error that names the file and the cause.

std::ifstream open_file(const std::filesystem::path& path);
/// Refuses a file of more than 256 MB.
std::string read_file(const std::filesystem::path& path);
/// All or nothing: an interrupt or a full disk leaves what was there before.
void write_file(const std::filesystem::path& path, std::string_view content);
/// `text` as it was printed, under a Markdown heading. Does nothing for an empty path.
void write_summary(const std::filesystem::path& path, std::string_view title,
                   std::string_view text);
/// For use before long work, so that its result is not lost to a mistyped path. "" passes.
void require_writable(const std::filesystem::path& path);
/// Each output is writable, and is neither an input nor another output.
void require_safe_outputs(const std::vector<std::string>& outputs,
                          std::vector<std::string> inputs = {});

void write_stdout(std::string_view text);
void flush_stdout();

/// A fresh folder that goes with all it holds, also on Ctrl-C.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  DeferInterrupts defer_;
  std::filesystem::path path_;
};

}  // namespace friends4::support
