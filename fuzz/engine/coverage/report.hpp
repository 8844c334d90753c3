// The report of fuzz coverage.
#pragma once

#include "core/support/report/outputs.hpp"
#include "counts.hpp"

namespace friends4::fuzz {

struct Coverage {
  fs::path root;
  std::map<std::string, Reach> by_build = {};  ///< "" has the code that is compiled only once.
  Strings not_checked = {};                    ///< The builds that could not run.
  std::string since = {};
  std::optional<std::set<SourceLine>> changed = {};  ///< The lines that differ from `since`.
  fs::path pages = {};
};

void say_not_checked(support::Document& document, const Strings& builds);

/// Writes the report, and returns the exit status.
int publish_coverage(const Coverage& coverage, const support::Outputs& outputs);

}  // namespace friends4::fuzz
