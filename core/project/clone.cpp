#include <fmt/format.h>

#include "core/support/files.hpp"
#include "git.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

// Returns environment variables that hide the user's git configuration, except for the settings
// that are needed to fetch files and to convert them on checkout.
Environment git_settings_for_clone(const fs::path& repository) {
  const Pattern is_needed(
      "^((remote|url|http|credential|filter|lfs|protocol|safe)[.]|"
      "core[.](sshcommand|askpass|autocrlf|eol)$)");
  Environment variables{{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}};
  int count = 0;
  const auto set = [&](const std::string& key, const std::string& value) {
    variables[fmt::format("GIT_CONFIG_KEY_{}", count)] = key;
    variables[fmt::format("GIT_CONFIG_VALUE_{}", count)] = value;
    variables["GIT_CONFIG_COUNT"] = std::to_string(++count);
  };
  for (const std::string& entry : git_list(repository, {"config", "--list", "-z"})) {
    const std::string key = entry.substr(0, entry.find('\n'));  // "KEY\nVALUE", or "KEY" for true.
    if (is_needed.selects({key})) set(key, key == entry ? "true" : entry.substr(key.size() + 1));
  }
  // Hide the user's refs from a fetch, by listing them with the command `true`. Otherwise git would
  // assume that we have the whole history behind them, which is wrong for a shallow repository.
  set("core.alternateRefsCommand", "true");
  return variables;
}

}  // namespace

// `git clone --shared` will not do: it copies a shallow repository, and fails on a partial one.
void clone_into(const fs::path& folder, const fs::path& repository, const std::string& commit) {
  const Environment settings = git_settings_for_clone(repository);
  const auto in_clone = [&](const Recipe::List& words) { return git(folder, words, settings); };
  const auto git_path = [&](const char* name) {
    return repository / support::output_of(git(repository, {"rev-parse", "--git-path", name}));
  };
  const auto hash = support::output_of(git(repository, {"rev-parse", "--show-object-format"}));
  fs::create_directories(folder);
  support::output_of(in_clone({"init", "--quiet", "--template=", "--object-format=" + hash}));
  support::write_file(folder / ".git/objects/info/alternates", git_path("objects").string() + '\n');
  if (const fs::path shallow = git_path("shallow"); fs::exists(shallow))
    fs::copy_file(shallow, folder / ".git/shallow");
  constexpr const char* copy_tags =
      "git -C \"$0\" for-each-ref --format='create %(refname) %(objectname)' refs/tags | "
      "git update-ref --stdin";
  support::output_of({{"sh", "-c", copy_tags, repository}, settings, folder});

  if (commit == ".") {  // Set only HEAD and the index. The caller copies the working tree's files.
    const auto head = git_list(repository, {"rev-parse", "--verify", "--quiet", "HEAD"}, '\n');
    if (head.empty()) return;  // Nothing is committed yet.
    support::output_of(in_clone({"update-ref", "--no-deref", "HEAD", head[0]}));
    support::output_of(in_clone({"read-tree", head[0]}));
  } else {
    // Fetch the commit if it is missing, as in a shallow submodule, which has only its latest.
    if (!support::run(in_clone({"cat-file", "-e", commit})).succeeded())
      support::output_of(in_clone({"fetch", "--quiet", "--depth=1", "origin", commit}));
    support::output_of(in_clone({"checkout", "--quiet", "--detach", commit}));
  }
}

}  // namespace friends4
