#include "git.hpp"

#include <fmt/format.h>

#include <mutex>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"

namespace friends4 {
namespace {

std::string hint_if_shallow(const fs::path& repository) {
  if (support::run(git(repository, {"rev-parse", "--is-shallow-repository"})).out != "true\n")
    return "";
  return "This clone is shallow: run 'git fetch --unshallow', or set fetch-depth: 0 in the "
         "workflow.";
}

support::Exit verify_commit(const fs::path& repository, const std::string& revision) {
  return support::run(git(repository, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                                       revision + "^{commit}"}));
}

// In a git hook, GIT_DIR and the like would point git at the user's repository from our checkouts.
void unset_hook_variables() {
  const std::string names = support::output_of({{"git", "rev-parse", "--local-env-vars"}});
  for (const std::string& name : support::split(names)) {
    if (!name.starts_with("GIT_CONFIG")) unsetenv(name.c_str());
  }
}

}  // namespace

std::optional<fs::path> repository_of(const fs::path& folder) {
  const support::Exit exit = support::run(git(folder, {"rev-parse", "--show-toplevel"}));
  if (exit.succeeded()) return exit.out.substr(0, exit.out.size() - 1);
  if (exit.err.find("not a git repository (or any") != std::string::npos) return std::nullopt;
  throw std::runtime_error("git says:\n" + exit.err);
}

support::Command git(const fs::path& repository, std::vector<std::string> arguments,
                     Environment environment) {
  arguments.insert(arguments.begin(), support::require_program({"git"}, "git"));
  static std::once_flag once;
  std::call_once(once, unset_hook_variables);
  environment["LC_ALL"] = "C";
  return {std::move(arguments), std::move(environment), repository};
}

std::vector<std::string> git_list(const fs::path& repository, std::vector<std::string> arguments,
                                  char end) {
  const support::Exit exit = support::run(git(repository, std::move(arguments)));
  const bool found_nothing = exit.code == 1 && exit.err.empty();
  if (!exit.succeeded() && !found_nothing) throw std::runtime_error("git says:\n" + exit.err);
  return support::split(exit.out, end);
}

bool is_known_revision(const std::string& name) {
  return support::find_program({"git"}) && verify_commit({}, name).succeeded();
}

std::string commit_id(const Project& project, const std::string& revision) {
  const support::Exit exit = verify_commit(project.repository, revision == "." ? "HEAD" : revision);
  if (exit.succeeded()) return exit.out.substr(0, exit.out.find('\n'));
  const std::string hint = hint_if_shallow(project.repository);
  throw std::invalid_argument(fmt::format("'{}' is neither a file nor a git revision. {}", revision,
                                          hint.empty() ? exit.err : hint));
}

std::vector<fs::path> sources_with_benchmarks(const fs::path& repository) {
  const std::string pattern =
      "benchmark/benchmark[.]h|benchmark::(State|Register)|"
      "BENCHMARK_(MAIN|TEMPLATE|CAPTURE|DEFINE_F)";
  std::vector<std::string> search{"grep", "--untracked", "-lzE",  pattern, "--",
                                  "*.cc", "*.cpp",       "*.cxx", "*.c++", "*.C"};
  // Leave out each vendored Google Benchmark, which is recognised by one of its sources.
  for (const fs::path runner :
       git_list(repository, {"ls-files", "-z", "*/src/benchmark_runner.cc"}))
    search.push_back(":(exclude,literal)" + runner.parent_path().parent_path().string());
  const std::vector<std::string> files = git_list(repository, search);
  return {files.begin(), files.end()};
}

std::string Commit::title() const { return id == "." ? subject : id.substr(0, 10) + " " + subject; }

std::vector<Commit> commits_between(const Project& project, const std::string& good,
                                    const std::string& bad) {
  const std::string first = commit_id(project, good);
  const std::string last = commit_id(project, bad);
  const fs::path& repository = project.repository;
  if (first == last && bad != ".")
    throw std::invalid_argument(fmt::format(
        "{0} and {1} are the same commit, so the range is empty; try {1}~10 as the older", good,
        bad));
  if (!support::run(git(repository, {"merge-base", "--is-ancestor", first, last})).succeeded())
    throw std::invalid_argument(
        fmt::format("{} is not an ancestor of {}; name the older revision first. {}", good, bad,
                    hint_if_shallow(repository)));
  std::vector<Commit> commits;
  // "first..last" leaves out `first`, so list that alone with "first^!".
  for (const std::string& range : {first + "^!", fmt::format("{}..{}", first, last)}) {
    for (const std::string& entry :
         git_list(repository, {"log", "-z", "--no-show-signature", "--format=%H %s", "--reverse",
                               "--first-parent", range}))
      commits.push_back({entry.substr(0, first.size()), entry.substr(first.size() + 1)});
  }
  if (bad == ".") commits.push_back({".", "the changes in the working tree"});
  return commits;
}

std::vector<std::vector<Commit>> merged_branches(const Project& project, const std::string& merge) {
  if (merge == ".") return {};
  const auto parents_of = [&](const std::string& commit) {
    return git_list(project.repository, {"rev-parse", commit + "^@"}, '\n');
  };
  std::vector<std::vector<Commit>> branches;
  const std::vector<std::string> parents = parents_of(merge);
  for (std::size_t index = 1; index < parents.size(); ++index) {
    const std::string& tip = parents[index];
    const auto only_on_branch =
        git_list(project.repository, {"rev-list", "--first-parent", tip, "^" + parents[0]}, '\n');
    if (only_on_branch.empty()) continue;
    const auto fork_points = parents_of(only_on_branch.back());  // The oldest commit is last.
    if (!fork_points.empty()) branches.push_back(commits_between(project, fork_points[0], tip));
  }
  return branches;
}

}  // namespace friends4
