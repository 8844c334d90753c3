#include "git.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

namespace friends4::bench {

support::Command git(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), support::require_program({"git"}, "git"));
  return {.arguments = std::move(arguments), .directory = support::checkout("a git revision")};
}

std::string commit_id(const std::string& revision) {
  support::Exit exit;
  try {
    exit = support::run(
        git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"}));
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(fmt::format("'{}' is not a file, and {}", revision, error.what()));
  }
  if (!exit.succeeded())
    throw std::invalid_argument(
        fmt::format("'{}' is neither a file nor a git revision. {}", revision, exit.err));
  return exit.out.substr(0, exit.out.find('\n'));
}

std::string Commit::title() const {
  return id == "." ? subject : id.substr(0, 10) + " " + support::printable(subject);
}

std::vector<Commit> commits_between(const std::string& good, const std::string& bad) {
  const std::string first = commit_id(good);
  const std::string last = commit_id(bad == "." ? "HEAD" : bad);
  if ((first == last && bad != ".") ||
      !support::run(git({"merge-base", "--is-ancestor", first, last})).succeeded()) {
    throw std::invalid_argument(
        fmt::format("{} is not an ancestor of {}; name the older revision first", good, bad));
  }
  const auto log = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"log", "--no-show-signature", "--format=%H %s"});
    return support::output_of(git(arguments)) + '\n';
  };
  std::istringstream lines(log({"-1", first}) +
                           log({"--reverse", "--first-parent", first + ".." + last}));
  std::vector<Commit> commits;
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty())
      commits.push_back({line.substr(0, first.size()), line.substr(first.size() + 1)});
  }
  if (bad == ".") commits.push_back({".", "the changes in the working tree"});
  return commits;
}

}  // namespace friends4::bench
