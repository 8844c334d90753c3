// Where a verb's result goes: to stdout, and to the files that were asked for.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/support/command_line.hpp"
#include "document.hpp"

namespace friends4::support {

/// For the JUnit XML in which CI services take results.
struct TestCase {
  std::string name;
  std::string failure = {};  ///< Empty if it passed. Its first line is the short form.
};

/// Each member is a path, "-" for stdout, or empty if it is not wanted.
struct Outputs {
  std::string json;
  std::string markdown;
  std::string html;
  std::string junit;
  std::string sarif = {};  ///< A verb that has this adds the option itself, and calls `write_json`.

  void add_options(Verb verb, bool with_junit = false);

  /// Throws unless each file is safe to write; call it before long work. If a report goes to
  /// stdout, redirects everything else that the program prints to stderr.
  void claim(const std::vector<std::string>& inputs) const;

  /// Prints the text and writes the files. `verb`, such as "bench compare", names their format.
  void publish(const std::string& verb, const Document& document,
               const nlohmann::ordered_json& data, const std::vector<TestCase>& cases = {}) const;
};

/// Writes one of the outputs, unless its path is empty.
void write_json(const std::string& path, const nlohmann::ordered_json& json);

}  // namespace friends4::support
