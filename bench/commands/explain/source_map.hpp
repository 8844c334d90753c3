// From an address to the function and line that a programmer would look at.
#pragma once

#include <set>

#include "bench/run/sample.hpp"
#include "bench/run/side.hpp"

namespace friends4::bench {

/// The key holds from one revision to the next. The name is for people.
struct Label {
  std::string key;
  std::string name;
};

struct CodeSite {
  Label function;
  std::optional<Label> line = {};  ///< Nothing without debug information.
  bool is_inlined = false;
};

/// By the key of a line: whether only one of the two revisions has its text.
bool was_edited(const std::string& key);

/// Throws, naming the package, if the tools for that are missing.
void require_source_map();

class SourceMap {
 public:
  /// It knows only these addresses. Its keys agree with those of a map of `other`.
  SourceMap(const Program& program, const Program& other, const std::set<CodeAddress>& addresses);

  /// False for the system's libraries.
  static bool is_own_file(const std::string& file);

  /// The functions there that are the user's own, the innermost first. Inlined ones count.
  const std::vector<CodeSite>& own_places(const CodeAddress& address);
  /// The function there and those that it is inlined into, the innermost first.
  [[nodiscard]] std::vector<std::string> functions_at(const CodeAddress& address) const;

 private:
  struct Frame {
    std::string function;
    std::string file;  // "??" if it is not known.
    std::size_t line = 0;
  };

  void look_up(const std::string& file, const std::vector<std::uint64_t>& addresses);
  [[nodiscard]] bool is_own_code(const Frame& frame) const;
  CodeSite place_of(const Frame& frame, const std::string& host);
  std::string key_of_line(const std::filesystem::path& file, std::size_t line);
  std::string text_of(const std::filesystem::path& file, std::size_t line);
  const std::vector<std::string>& lines_of(const std::filesystem::path& file);

  const Program& program_;
  const Program& other_;
  std::map<CodeAddress, std::vector<Frame>> frames_;
  std::map<CodeAddress, std::vector<CodeSite>> places_;
  std::map<std::filesystem::path, std::vector<std::string>> sources_;
};

}  // namespace friends4::bench
