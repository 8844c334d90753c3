#include "checkout.hpp"

#include <fmt/format.h>

#include "git.hpp"

namespace friends4 {
namespace {

// Copies `from_root/path` to `to_root/path`, recursively and with the files' modification times.
void copy_path(const fs::path& from_root, const fs::path& path, const fs::path& to_root) {
  const fs::path from = from_root / path;
  // Remove any file or symlink on the way to the destination, so as never to write through a link.
  fs::path to = to_root;
  for (const fs::path& component : path) {
    to /= component;
    if (!fs::is_directory(fs::symlink_status(to))) fs::remove(to);
  }
  const fs::file_status kind = fs::symlink_status(from);
  if (fs::exists(kind)) fs::create_directories(fs::is_directory(kind) ? to : to.parent_path());
  if (fs::is_directory(kind)) {
    for (const fs::path& inner : fs::directory_iterator(from))
      copy_path(from_root, path / inner.filename(), to_root);
  } else if (fs::is_symlink(kind)) {
    fs::copy_symlink(from, to);
  } else if (fs::is_regular_file(kind) && path.filename() != ".git") {
    // A .git file is left out, since it would point the build at the user's own repository.
    fs::copy_file(from, to);
    fs::last_write_time(to, fs::last_write_time(from));
  }
}

bool is_compiler_output(const fs::path& file) {
  std::string magic(4, ' ');
  if (fs::is_regular_file(file)) std::ifstream(file).read(magic.data(), 4);
  return magic == "\177ELF" || magic == "!<ar" || magic == "!<th";  // ELF, archive, thin archive.
}

// A build could change the user's files through a symlink that leaves `tree`. So a link into the
// user's repository is pointed at the same file in `tree`, and any other becomes a copy of its
// target. A dangling link is removed.
void replace_links_that_leave(const fs::path& tree, const fs::path& repository) {
  std::vector<fs::path> links;
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(tree)) {
    if (each.is_symlink()) links.push_back(each);
  }
  for (const fs::path& link : links) {
    const fs::path link_text = fs::read_symlink(link);
    if (resolves_inside(link.parent_path() / link_text, tree)) continue;
    const fs::path name = link.lexically_relative(tree);
    const fs::path users_folder = repository / name.parent_path();  // Where the user has the link.
    const fs::path target = fs::weakly_canonical(users_folder / link_text);
    if (fs::is_character_file(target)) continue;  // Such as /dev/null.
    fs::remove(link);
    if (resolves_inside(target, repository)) {
      fs::create_symlink(target.lexically_relative(users_folder), link);
    } else if (fs::exists(target)) {
      constexpr long most_megabytes = 1024;
      if (std::atol(support::run({{"du", "-smL", target}}).out.c_str()) > most_megabytes)
        throw std::invalid_argument(fmt::format(
            "the link {} leads out of the repository, to over 1 GB, which is too much to copy for "
            "each revision. Give the program that path with --arg or --env",
            name.string()));
      support::output_of({{"cp", "-RL", "--preserve=timestamps", target, link}});
    }
  }
}

// For "--benchmarks-from REV PATH...", replaces each PATH in `tree` with its version at REV.
void overlay_benchmarks_from(const Project& project, const fs::path& tree) {
  Project plain;  // It has no --benchmarks-from, or the checkout below would recurse.
  plain.repository = project.repository;
  plain.build = project.build;
  const Checkout donor(plain, project.benchmarks_from.front());
  for (const std::string& path : std::span(project.benchmarks_from).subspan(1)) {
    if (!fs::exists(donor.source() / path) ||
        !resolves_inside(donor.source() / path, donor.source()))
      throw std::invalid_argument(fmt::format(
          "--benchmarks-from: that revision has no '{}'; paths start at the root of the repository",
          path));
    if (resolves_inside(tree / path, tree)) fs::remove_all(tree / path);
    copy_path(donor.source(), path, tree);
  }
}

// For "--keep PATH", copies the untracked files under `path` from the user's working tree.
void copy_kept_files(const fs::path& repository, const std::string& path, const fs::path& tree) {
  const auto list = [&](const char* kind) {
    return git_list(repository, {"ls-files", "-z", kind, "--", path});
  };
  std::vector<std::string> files = list("--others");
  // Git lists no files inside a nested clone, so copy such a path whole.
  if (files.empty() && list("--cached").empty() && fs::exists(repository / path)) files = {path};
  if (files.empty())
    throw std::invalid_argument(fmt::format(
        "--keep: the working tree has no untracked file at '{}'; paths start at the root of the "
        "repository",
        path));
  for (const std::string& file : files) copy_path(repository, file, tree);
}

}  // namespace

bool resolves_inside(const fs::path& path, const fs::path& folder) {
  std::error_code unresolvable;
  const fs::path relative = fs::weakly_canonical(path, unresolvable).lexically_relative(folder);
  return unresolvable || (!relative.empty() && *relative.begin() != "..");
}

Checkout::Checkout(const Project& project, const std::string& revision) {
  const std::string id = commit_id(project, revision);
  if (revision == ".") {
    label_ = "the working tree";
    copy_working_tree(project.repository, source(), /*skips_compiled=*/!project.build.empty());
  } else {
    label_ = id.starts_with(revision) ? id.substr(0, 10) : fmt::format("{} ({:.10})", revision, id);
    const support::Command log =
        git(project.repository, {"log", "-1", "--no-show-signature", "--format=%s", id});
    subject_ = fmt::format(" \"{:.72}\"", support::output_of(log));
    check_out_commit(project.repository, id, source());
  }
  if (!project.variant.empty()) label_ += " as " + project.variant;
  if (!project.benchmarks_from.empty()) overlay_benchmarks_from(project, source());
  for (const std::string& path : project.keep) copy_kept_files(project.repository, path, source());
  replace_links_that_leave(source(), project.repository);
}

// Checks out `commit` into `to`, and then each submodule at the commit that it records.
void Checkout::check_out_commit(const fs::path& repository, const std::string& commit,
                                const fs::path& to) {
  clone_into(to, repository, commit);
  for (const std::string& entry : git_list(to, {"ls-files", "--stage", "-z"})) {
    constexpr std::string_view submodule_mode = "160000 ";  // An entry is "MODE ID STAGE\tPATH".
    if (!entry.starts_with(submodule_mode)) continue;
    const fs::path path = entry.substr(entry.find('\t') + 1);
    if (fs::exists(repository / path / ".git")) {
      check_out_commit(repository / path, entry.substr(submodule_mode.size(), commit.size()),
                       to / path);
    } else {
      missing_.push_back((to / path).lexically_relative(source()));
    }
  }
}

// Copies the tracked files, and the new ones that git does not ignore. Git lists a folder only for
// a submodule or a nested clone, which is copied in the same way if it is checked out.
void Checkout::copy_working_tree(const fs::path& repository, const fs::path& to,
                                 bool skips_compiled) {
  clone_into(to, repository, ".");
  const auto copy = [&](const fs::path& path) {
    if (!fs::is_directory(fs::symlink_status(repository / path))) {
      copy_path(repository, path, to);
    } else if (fs::exists(repository / path / ".git")) {
      copy_working_tree(repository / path, to / path, skips_compiled);
    } else {
      fs::create_directories(to / path);
      missing_.push_back((to / path).lexically_relative(source()));
    }
  };
  for (const std::string& path : git_list(repository, {"ls-files", "-z", "--cached"})) copy(path);
  for (const std::string& path :
       git_list(repository, {"ls-files", "-z", "--others", "--exclude-standard"})) {
    // Links to outside folders and compiled files are usually left by the user's build. Skip them.
    const fs::path file = repository / path;
    const bool links_to_outside_folder =
        fs::is_directory(file) && !resolves_inside(file, repository);
    if (!links_to_outside_folder && !(skips_compiled && is_compiler_output(file))) copy(path);
  }
}

}  // namespace friends4
