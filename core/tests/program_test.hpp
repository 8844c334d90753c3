// For tests that run the programs as a user does.
#pragma once

#include <gmock/gmock.h>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"

namespace friends4 {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ProgramTest : public testing::Test {
 protected:
  /// Runs in the test's own folder.
  support::Exit friends4(std::vector<std::string> arguments,
                         std::map<std::string, std::string> environment = {}) {
    arguments.insert(arguments.begin(), support::program_folder() / "friends4");
    return support::run({.arguments = arguments,
                         .environment = std::move(environment),
                         .directory = folder.path()});
  }

  std::string git(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c",
                      "commit.gpgsign=false"});
    return support::output_of({.arguments = arguments, .directory = folder.path()});
  }

  /// Returns the name.
  std::string write(const std::string& name, std::string_view content) {
    std::filesystem::create_directories((folder / name).parent_path());
    support::write_file(folder / name, content);
    return name;
  }

  std::string read(const std::string& name) { return support::read_file(folder / name); }

  support::ScratchFolder folder;
};

/// Matches an exit with this status whose stdout and stderr together match `output`.
MATCHER_P2(Exits, status, output, "") {
  *result_listener << arg.describe() << ":\n" << arg.out << arg.err;
  return arg.cause == support::Exit::Cause::exited && arg.code == status &&
         testing::Value(arg.out + arg.err, output);
}

}  // namespace friends4
