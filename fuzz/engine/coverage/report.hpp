#pragma once

#include "core/support/report/outputs.hpp"
#include "counts.hpp"

namespace friends4::fuzz {

struct Coverage {
  fs::path root;
  std::map<std::string, Reach> by_build = {};  ///< The key "" has the code that all builds share.
  Strings not_checked = {};                    ///< The builds that could not run.
  std::string since = {};
  std::optional<std::set<SourceLine>> changed = {};  ///< The lines that differ from `since`.
  fs::path html_index = {};
};

void say_not_checked(support::Document& document, const Strings& builds);

/// Writes the report of `fuzz coverage`, and returns the exit status.
int publish_coverage(const Coverage& coverage, const support::Outputs& outputs);

}  // namespace friends4::fuzz
