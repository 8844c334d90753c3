// From a revision to a program that can be run at any later time.
#pragma once

#include <stdexcept>

#include "program.hpp"
#include "project.hpp"

namespace friends4::bench {

/// The revision's own fault. A full disk or a compiler that is killed is a plain runtime_error.
class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Builds it in a cache. "." is the working tree, with the new files that git does not ignore.
/// Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
