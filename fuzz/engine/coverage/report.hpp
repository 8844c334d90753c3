#pragma once

#include <optional>

#include "core/support/report/outputs.hpp"
#include "counts.hpp"

namespace friends4::fuzz {

struct Coverage {
  std::filesystem::path root;
  std::map<std::string, Reach> by_build = {};
  std::vector<std::string> not_checked = {};  ///< Those builds that could not run.
  std::string since = {};
  std::optional<std::set<SourceLine>> changed = {};  ///< Since that revision.
  std::filesystem::path pages = {};
};

void say_not_checked(support::Document& document, const std::vector<std::string>& builds);

/// Gives the exit status.
int publish_coverage(const Coverage& coverage, const support::Outputs& outputs);

}  // namespace friends4::fuzz
