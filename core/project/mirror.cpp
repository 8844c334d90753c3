#include <fmt/format.h>

#include <sstream>

#include "core/support/files.hpp"
#include "git.hpp"

namespace friends4::bench {

namespace fs = std::filesystem;

Mirror::Mirror(fs::path repository, const fs::path& cache)
    : repository_(std::move(repository)),
      folder_(cache / fmt::format("git-{:016x}", fs::hash_value(repository_))) {
  users_config_ = users_file("config");
  if (!fs::exists(folder_ / "objects")) init({"--bare", folder_});
  fs::create_directories(folder_ / "info");
  const std::string excluded = users_file("info/exclude");
  support::write_file(folder_ / "info/exclude",
                      fs::exists(excluded) ? support::read_file(excluded) : "");
  support::write_file(folder_ / "objects/info/alternates", users_file("objects") + '\n');
  fs::remove(folder_ / "index.lock");  // Left by an interrupt.
}

std::string Mirror::users_file(const std::string& name) const {
  return repository_ / support::output_of(git(repository_, {"rev-parse", "--git-path", name}));
}

void Mirror::init(const std::vector<std::string>& arguments) const {
  const std::string hash =
      support::output_of(git(repository_, {"rev-parse", "--show-object-format"}));
  support::Command start =
      git(folder_.parent_path(), {"init", "--quiet", "--template=", "--object-format=" + hash});
  start.arguments.insert(start.arguments.end(), arguments.begin(), arguments.end());
  support::output_of(without_git_variables(start));
}

std::string Mirror::tree_of(const std::string& commit) {
  return support::output_of(command({"rev-parse", commit + "^{tree}"}, repository_));
}

std::string Mirror::working_tree(const std::string& head) {
  return tree_after({{"read-tree", head}, {"add", "--all"}});
}

std::string Mirror::with_paths_from(const std::string& tree, const std::string& donor,
                                    const std::vector<std::string>& paths) {
  std::vector<std::string> take{"--literal-pathspecs", "reset", "--quiet", donor, "--"};
  for (const std::string& path : paths) {
    if (support::output_of(command({"ls-tree", donor, "--", path}, repository_)).empty())
      throw std::invalid_argument(fmt::format(
          "--benchmarks-from: that revision has no '{}'; paths start at the root of the repository",
          path));
    take.push_back(path);
  }
  return tree_after({{"read-tree", tree}, take});
}

std::string Mirror::with_untracked(const std::string& tree, const std::vector<std::string>& paths) {
  std::string files;
  for (const std::string& path : paths) {
    const std::string found =
        support::output_of(git(repository_, {"ls-files", "-z", "--others", "--", path}));
    if (found.empty())
      throw std::invalid_argument(fmt::format(
          "--keep: the working tree has no untracked file at '{}'; paths start at the root of the "
          "repository",
          path));
    files += found;
  }
  return with_verb(tree, {"add", "--force"}, files);
}

std::string Mirror::without_compiled(const std::string& tree) {
  std::istringstream fresh(
      support::output_of(git(repository_, {"ls-files", "-z", "--others", "--exclude-standard"})));
  std::string compiled;
  for (std::string file; std::getline(fresh, file, '\0');) {
    std::string magic(4, ' ');
    if (fs::is_regular_file(repository_ / file))
      std::ifstream(repository_ / file).read(magic.data(), 4);
    if (magic == "\177ELF" || magic == "!<ar" || magic == "!<th") compiled += file + '\0';
  }
  return compiled.empty()
             ? tree
             : with_verb(tree, {"rm", "--cached", "--force", "--ignore-unmatch"}, compiled);
}

std::string Mirror::with_verb(const std::string& tree, std::vector<std::string> verb,
                              const std::string& paths) {
  const support::ScratchFolder scratch;
  support::write_file(scratch / "paths", paths);
  verb.insert(verb.begin(), "--literal-pathspecs");
  verb.insert(verb.end(),
              {"--pathspec-file-nul", "--pathspec-from-file=" + (scratch / "paths").string()});
  return tree_after({{"read-tree", tree}, verb});
}

std::vector<std::string> Mirror::strays_in(const fs::path& folder) {
  std::istringstream list(
      support::output_of(command({"ls-files", "-z", "--others", "--modified"}, folder)));
  std::vector<std::string> files;
  for (std::string file; std::getline(list, file, '\0');) files.push_back(file);
  return files;
}

std::string Mirror::tree_after(std::vector<std::vector<std::string>> steps) {
  const support::ScratchFolder scratch;
  steps.push_back({"write-tree", "--missing-ok"});  // A partial clone fetches files only as needed.
  std::string output;
  for (const std::vector<std::string>& step : steps) {
    support::Command with_own_index = command(step, repository_);
    with_own_index.environment["GIT_INDEX_FILE"] = scratch / "index";
    output = support::output_of(with_own_index);
  }
  return output;
}

std::vector<std::string> Mirror::check_out(const std::string& tree, const std::string& commit,
                                           const fs::path& folder, Strays strays) {
  fs::create_directories(folder);
  // A shallow submodule has only its latest commit.
  if (!support::run(command({"cat-file", "-e", tree}, folder)).succeeded())
    support::output_of(command({"fetch", "--quiet", "--depth=1", "origin", tree}, folder));
  support::output_of(
      command({"read-tree", "--reset", "-u", "--no-recurse-submodules", tree}, folder));
  if (strays == Strays::go) support::output_of(command({"clean", "-ffdxq"}, folder));
  pose_as_repository(commit, folder);
  std::istringstream entries(support::output_of(command({"ls-files", "--stage", "-z"}, folder)));
  std::vector<std::string> missing;
  for (std::string entry; std::getline(entries, entry, '\0');) {
    constexpr std::string_view submodule_mode = "160000";
    std::string mode;
    std::string id;
    std::istringstream(entry) >> mode >> id;
    if (mode != submodule_mode) continue;
    const fs::path path = entry.substr(entry.find('\t') + 1);
    if (!fs::exists(repository_ / path / ".git")) {
      missing.push_back(path);
      continue;
    }
    Mirror submodule(repository_ / path, folder_.parent_path());
    for (const std::string& inner : submodule.check_out(id, id, folder / path, strays))
      missing.push_back(path / inner);
  }
  return missing;
}

// Many builds ask git for their version. They get a repository of their own with the user's tags,
// so that whatever else they do with git cannot harm ours.
void Mirror::pose_as_repository(const std::string& commit, const fs::path& folder) {
  const fs::path own = folder / ".git";
  fs::remove_all(own);
  init({folder});
  support::write_file(own / "HEAD", commit + '\n');
  support::write_file(own / "objects/info/alternates", (folder_ / "objects").string() + '\n');
  const std::string tags = support::output_of(
      git(repository_, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}));
  if (!tags.empty()) support::write_file(own / "packed-refs", tags + '\n');
  for (const fs::path& ends : {fs::path(users_file("shallow")), folder_ / "shallow"}) {
    if (fs::exists(ends)) std::ofstream(own / "shallow", std::ios::app) << support::read_file(ends);
  }
  fs::copy_file(folder_ / "index", own / "index");  // With the files' times, which spare a reading.
  support::output_of(without_git_variables(git(folder, {"reset", "--quiet"})));
}

// The user's configuration lets a partial clone fetch what it lacks. Their branches are hidden,
// since a fetch would take all that is behind a shallow one to be here. A kept revision's hard
// link changes a file's ctime, for which git would write it anew, and the build compile it again.
support::Command Mirror::command(std::vector<std::string> arguments, const fs::path& work_tree) {
  arguments.insert(arguments.begin(),
                   {"-c", "include.path=" + users_config_, "-c", "core.sparseCheckout=false", "-c",
                    "core.fsmonitor=false", "-c", "core.alternateRefsCommand=true", "-c",
                    "core.trustctime=false"});
  support::Command own = git(work_tree, std::move(arguments));
  own.environment = {
      {"GIT_DIR", folder_}, {"GIT_WORK_TREE", work_tree}, {"GIT_INDEX_FILE", folder_ / "index"}};
  return own;
}

}  // namespace friends4::bench
