#include <fmt/core.h>

#include <sstream>

#include "core/support/files.hpp"
#include "git.hpp"

namespace friends4::bench {

namespace fs = std::filesystem;

Mirror::Mirror(fs::path repository, const fs::path& cache)
    : repository_(std::move(repository)),
      folder_(cache / fmt::format("git-{:016x}", fs::hash_value(repository_))) {
  const auto users = [&](const char* part) {
    return (repository_ / support::output_of(git(repository_, {"rev-parse", "--git-path", part})))
        .string();
  };
  users_config_ = users("config");
  if (!fs::exists(folder_ / "objects"))
    support::output_of(git(cache, {"init", "--quiet", "--bare", folder_}));
  support::write_file(folder_ / "objects/info/alternates", users("objects") + '\n');
  fs::remove(folder_ / "index.lock");  // Left by an interrupt.
}

std::string Mirror::tree_of(const std::string& commit) {
  return support::output_of(command({"rev-parse", commit + "^{tree}"}, repository_));
}

std::string Mirror::working_tree(const std::string& head) {
  const support::ScratchFolder scratch;
  std::string tree;
  for (const std::vector<std::string>& step :
       {std::vector<std::string>{"read-tree", head}, {"add", "--all"}, {"write-tree"}}) {
    support::Command with_own_index = command(step, repository_);
    with_own_index.environment["GIT_INDEX_FILE"] = scratch / "index";
    tree = support::output_of(with_own_index);
  }
  return tree;
}

void Mirror::check_out(const std::string& tree, const fs::path& folder) {
  fs::create_directories(folder);
  // A shallow submodule has only its latest commit.
  if (!support::run(command({"cat-file", "-e", tree}, folder)).succeeded())
    support::output_of(command({"fetch", "--quiet", "--depth=1", "origin", tree}, folder));
  support::output_of(
      command({"read-tree", "--reset", "-u", "--no-recurse-submodules", tree}, folder));
  std::istringstream entries(support::output_of(command({"ls-files", "--stage", "-z"}, folder)));
  for (std::string entry; std::getline(entries, entry, '\0');) {
    if (!entry.starts_with("160000 ")) continue;  // The mode of a submodule.
    const std::string path = entry.substr(entry.find('\t') + 1);
    if (!fs::exists(repository_ / path / ".git")) {
      throw std::runtime_error(fmt::format(
          "the submodule {} is not checked out; run 'git submodule update --init --recursive'",
          path));
    }
    Mirror(repository_ / path, folder_.parent_path())
        .check_out(entry.substr(7, entry.find(' ', 7) - 7), folder / path);
  }
}

// The user's configuration lets a partial clone fetch what it lacks. Their branches are hidden,
// since a fetch would take all that is behind a shallow one to be here.
support::Command Mirror::command(std::vector<std::string> arguments, const fs::path& work_tree) {
  arguments.insert(arguments.begin(),
                   {"-c", "include.path=" + users_config_, "-c", "core.sparseCheckout=false", "-c",
                    "core.fsmonitor=false", "-c", "core.alternateRefsCommand=true"});
  support::Command own = git(work_tree, std::move(arguments));
  own.environment = {
      {"GIT_DIR", folder_}, {"GIT_WORK_TREE", work_tree}, {"GIT_INDEX_FILE", folder_ / "index"}};
  return own;
}

}  // namespace friends4::bench
