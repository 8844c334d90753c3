#include "git.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/support/installation.hpp"

namespace friends4::bench {

namespace {

bool is_shallow(const std::filesystem::path& repository) {
  return support::run(git(repository, {"rev-parse", "--is-shallow-repository"})).out == "true\n";
}

constexpr const char* deepen =
    "This clone is shallow: run 'git fetch --unshallow', or set fetch-depth: 0 in the workflow.";

}  // namespace

std::optional<std::filesystem::path> repository_of(const std::filesystem::path& folder) {
  const support::Exit exit = support::run(git(folder, {"rev-parse", "--show-toplevel"}));
  if (!exit.succeeded()) return std::nullopt;
  return exit.out.substr(0, exit.out.size() - 1);
}

support::Command git(const std::filesystem::path& repository, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), support::require_program({"git"}, "git"));
  return {.arguments = std::move(arguments), .directory = repository};
}

support::Command without_git_variables(support::Command command) {
  std::istringstream names(support::output_of(git({}, {"rev-parse", "--local-env-vars"})));
  std::vector<std::string> start{"env"};
  for (std::string name; names >> name;) start.push_back("--unset=" + name);
  command.arguments.insert(command.arguments.begin(), start.begin(), start.end());
  return command;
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
  const auto files_from = [&](std::vector<std::string> arguments) {
    std::istringstream text(support::run(git(repository, std::move(arguments))).out);
    std::vector<std::filesystem::path> files;
    for (std::string file; std::getline(text, file, '\0');) files.emplace_back(file);
    return files;
  };
  const std::string signs =
      "benchmark/benchmark[.]h|benchmark::(State|Register)|"
      "BENCHMARK_(MAIN|TEMPLATE|CAPTURE|DEFINE_F)";
  std::vector<std::string> search{"grep", "--untracked", "-lzE",  signs,   "--",
                                  "*.cc", "*.cpp",       "*.cxx", "*.c++", "*.C"};
  for (const auto& library : files_from({"ls-files", "-z", "*/src/benchmark_runner.cc"}))
    search.push_back(":(exclude,literal)" + library.parent_path().parent_path().string());
  return files_from(search);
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

}  // namespace friends4::bench
