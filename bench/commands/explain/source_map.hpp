// Maps an address to the function and line that a programmer would look at.
#pragma once

#include "bench/run/side.hpp"
#include "profile.hpp"

namespace friends4::bench {

struct CodeSite {
  Label function;
  std::optional<Label> line = {};  ///< Is missing without debug information.
  bool is_inlined = false;

  [[nodiscard]] std::vector<Label> labels() const {
    return line ? std::vector{function, *line} : std::vector{function};
  }
};

/// The function at an address, followed by those that it is inlined into.
struct InlineChain {
  std::vector<std::string> functions = {};
  std::vector<CodeSite> user_sites = {};  ///< Only the functions in the user's code.
};

using SourceMap = std::map<CodeAddress, InlineChain>;

/// Looks up the addresses in `program`. It reads `other`'s source to give lines the same keys.
SourceMap map_source(const Program& program, const Program& other,
                     const std::set<CodeAddress>& addresses);

/// Returns false for the system's libraries, Google Benchmark and the agent.
bool is_user_binary(const std::string& file);

/// Takes a line's key. Returns true if the line's text is in only one of the two revisions.
bool was_edited(const std::string& key);

/// Throws an error that names the package if addr2line or objdump is missing.
void require_source_map();

}  // namespace friends4::bench
