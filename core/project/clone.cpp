#include <fmt/format.h>

#include "core/support/files.hpp"
#include "git.hpp"
#include "pattern.hpp"

namespace friends4 {

namespace fs = std::filesystem;

// `git clone --shared` would do, but it copies a shallow repository and fails on a partial one.
Clone::Clone(fs::path repository, fs::path folder)
    : repository_(std::move(repository)), folder_(std::move(folder)) {
  // As they apply in the user's repository: those that fetch and convert files, and no others.
  const Pattern is_needed(
      "^((remote|url|http|credential|filter|lfs|protocol|safe)[.]|"
      "core[.](sshcommand|askpass|autocrlf|eol)$)");
  std::vector<std::string> settings = git_list(repository_, {"config", "--list", "-z"});
  std::erase_if(settings, [&](const std::string& each) {
    return !is_needed.selects({each.substr(0, each.find('\n'))});
  });
  // Or a fetch would take all that is behind the user's shallow branches to be here.
  settings.emplace_back("core.alternateRefsCommand\ntrue");
  environment_ = {{"GIT_CONFIG_GLOBAL", "/dev/null"},
                  {"GIT_CONFIG_NOSYSTEM", "1"},
                  {"GIT_CONFIG_COUNT", std::to_string(settings.size())}};
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const std::size_t end = settings[index].find('\n');
    environment_[fmt::format("GIT_CONFIG_KEY_{}", index)] = settings[index].substr(0, end);
    environment_[fmt::format("GIT_CONFIG_VALUE_{}", index)] =
        end == std::string::npos ? "true" : settings[index].substr(end + 1);
  }

  const auto ask = [&](std::vector<std::string> question) {
    question.insert(question.begin(), "rev-parse");
    return support::output_of(git(repository_, question));
  };
  fs::create_directories(folder_);
  support::output_of(command(
      {"init", "--quiet", "--template=", "--object-format=" + ask({"--show-object-format"})}));
  support::write_file(folder_ / ".git/objects/info/alternates",
                      (repository_ / ask({"--git-path", "objects"})).string() + '\n');
  if (const fs::path ends = repository_ / ask({"--git-path", "shallow"}); fs::exists(ends))
    fs::copy_file(ends, folder_ / ".git/shallow");
  support::Command copy_tags = command({});
  copy_tags.arguments = {"sh", "-c",
                         "git -C \"$0\" for-each-ref --format='create %(refname) %(objectname)' "
                         "refs/tags | git update-ref --stdin",
                         repository_};
  support::output_of(copy_tags);
}

void Clone::check_out(const std::string& commit) const {
  // A shallow submodule has only its latest commit.
  if (!support::run(command({"cat-file", "-e", commit})).succeeded())
    support::output_of(command({"fetch", "--quiet", "--depth=1", "origin", commit}));
  support::output_of(command({"checkout", "--quiet", "--detach", commit}));
}

void Clone::take_head() const {
  const support::Exit head = support::run(git(repository_, {"rev-parse", "--verify", "HEAD"}));
  if (!head.succeeded()) return;  // Nothing is committed yet.
  const std::string commit = head.out.substr(0, head.out.find('\n'));
  support::output_of(command({"update-ref", "--no-deref", "HEAD", commit}));
  support::output_of(command({"read-tree", commit}));
}

support::Command Clone::command(std::vector<std::string> arguments) const {
  support::Command own = git(folder_, std::move(arguments));
  own.environment.insert(environment_.begin(), environment_.end());
  return own;
}

}  // namespace friends4
