#include "git.hpp"

#include <fmt/format.h>

#include <mutex>
#include <sstream>

#include "core/support/installation.hpp"

namespace friends4 {

namespace {

bool is_shallow(const std::filesystem::path& repository) {
  return support::run(git(repository, {"rev-parse", "--is-shallow-repository"})).out == "true\n";
}

constexpr const char* deepen =
    "This clone is shallow: run 'git fetch --unshallow', or set fetch-depth: 0 in the workflow.";

// A hook has variables that would lead git to the user's repository from any folder.
void unset_hook_variables() {
  std::istringstream names(support::output_of({{"git", "rev-parse", "--local-env-vars"}}));
  for (std::string name; names >> name;) {
    if (!name.starts_with("GIT_CONFIG")) unsetenv(name.c_str());
  }
}

}  // namespace

std::optional<std::filesystem::path> repository_of(const std::filesystem::path& folder) {
  const support::Exit exit = support::run(git(folder, {"rev-parse", "--show-toplevel"}));
  if (exit.succeeded()) return exit.out.substr(0, exit.out.size() - 1);
  if (exit.err.find("not a git repository (or any") != std::string::npos) return std::nullopt;
  throw std::runtime_error("git says:\n" + exit.err);
}

support::Command git(const std::filesystem::path& repository, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), support::require_program({"git"}, "git"));
  static std::once_flag once;
  std::call_once(once, unset_hook_variables);
  return {std::move(arguments), {{"LC_ALL", "C"}}, repository};
}

std::vector<std::string> git_list(const std::filesystem::path& repository,
                                  std::vector<std::string> arguments) {
  const support::Exit exit = support::run(git(repository, std::move(arguments)));
  // `git grep` fails without a word if it finds nothing.
  if (!exit.succeeded() && !exit.err.empty()) throw std::runtime_error("git says:\n" + exit.err);
  std::istringstream text(exit.out);
  std::vector<std::string> entries;
  for (std::string entry; std::getline(text, entry, '\0');) entries.push_back(entry);
  return entries;
}

bool is_known_revision(const std::string& name) {
  return support::find_program({"git"}) &&
         support::run(git({}, {"rev-parse", "--verify", "--end-of-options", name + "^{commit}"}))
             .succeeded();
}

std::string commit_id(const Project& project, const std::string& revision) {
  const std::filesystem::path& repository = project.repository;
  const support::Exit exit =
      support::run(git(repository, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                                    (revision == "." ? "HEAD" : revision) + "^{commit}"}));
  if (!exit.succeeded()) {
    throw std::invalid_argument(fmt::format("'{}' is neither a file nor a git revision. {}",
                                            revision, is_shallow(repository) ? deepen : exit.err));
  }
  return exit.out.substr(0, exit.out.find('\n'));
}

std::vector<std::filesystem::path> sources_with_benchmarks(
    const std::filesystem::path& repository) {
  const std::string signs =
      "benchmark/benchmark[.]h|benchmark::(State|Register)|"
      "BENCHMARK_(MAIN|TEMPLATE|CAPTURE|DEFINE_F)";
  std::vector<std::string> search{"grep", "--untracked", "-lzE",  signs,   "--",
                                  "*.cc", "*.cpp",       "*.cxx", "*.c++", "*.C"};
  for (const std::filesystem::path library :
       git_list(repository, {"ls-files", "-z", "*/src/benchmark_runner.cc"}))
    search.push_back(":(exclude,literal)" + library.parent_path().parent_path().string());
  const std::vector<std::string> files = git_list(repository, search);
  return {files.begin(), files.end()};
}

std::string Commit::title() const { return id == "." ? subject : id.substr(0, 10) + " " + subject; }

std::vector<Commit> commits_between(const Project& project, const std::string& good,
                                    const std::string& bad) {
  const std::string first = commit_id(project, good);
  const std::string last = commit_id(project, bad);
  const std::filesystem::path& repository = project.repository;
  if (first == last && bad != ".") {
    throw std::invalid_argument(fmt::format(
        "{0} and {1} are the same commit, so the range is empty; try {1}~10 as the older", good,
        bad));
  }
  if (!support::run(git(repository, {"merge-base", "--is-ancestor", first, last})).succeeded()) {
    throw std::invalid_argument(
        fmt::format("{} is not an ancestor of {}; name the older revision first. {}", good, bad,
                    is_shallow(repository) ? deepen : ""));
  }
  const auto log = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"log", "--no-show-signature", "--format=%H %s"});
    return support::output_of(git(repository, arguments)) + '\n';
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

std::vector<std::vector<Commit>> merged_branches(const Project& project, const std::string& merge) {
  const auto words_of = [&](std::vector<std::string> arguments) {
    std::istringstream text(support::output_of(git(project.repository, std::move(arguments))));
    return std::vector<std::string>(std::istream_iterator<std::string>(text), {});
  };
  std::vector<std::vector<Commit>> branches;
  if (merge == ".") return branches;
  const std::vector<std::string> parents = words_of({"rev-parse", merge + "^@"});
  for (std::size_t index = 1; index < parents.size(); ++index) {
    const auto own =
        words_of({"rev-list", "--first-parent", parents[index], "^" + parents.front()});
    const auto forks = own.empty() ? own : words_of({"rev-parse", own.back() + "^@"});
    if (!forks.empty()) branches.push_back(commits_between(project, forks.front(), parents[index]));
  }
  return branches;
}

}  // namespace friends4
