#include "checkout.hpp"

#include <fmt/format.h>

#include "git.hpp"

namespace friends4 {
namespace {

// Copies a file or a folder with its times. A link in the way is replaced, never written through.
void copy_path(const fs::path& from_root, const fs::path& path, const fs::path& to_root) {
  const fs::path from = from_root / path;
  fs::path to = to_root;
  for (const fs::path& step : path) {
    if (!fs::is_directory(fs::symlink_status(to /= step))) fs::remove(to);
  }
  const fs::file_status kind = fs::symlink_status(from);
  if (fs::exists(kind)) fs::create_directories(fs::is_directory(kind) ? to : to.parent_path());
  if (fs::is_directory(kind)) {
    for (const fs::path& inner : fs::directory_iterator(from))
      copy_path(from_root, path / inner.filename(), to_root);
  } else if (fs::is_symlink(kind)) {
    fs::copy_symlink(from, to);
  } else if (fs::is_regular_file(kind) && path.filename() != ".git") {
    // A file called .git would point the build at the user's own repository.
    fs::copy_file(from, to);
    fs::last_write_time(to, fs::last_write_time(from));
  }
}

bool is_compiled(const fs::path& file) {
  std::string magic(4, ' ');
  if (fs::is_regular_file(file)) std::ifstream(file).read(magic.data(), 4);
  return magic == "\177ELF" || magic == "!<ar" || magic == "!<th";
}

// A build could write through a link that leaves the tree, so a copy of its target replaces it.
void replace_links_that_leave(const fs::path& tree, const fs::path& repository) {
  std::vector<fs::path> links;
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(tree)) {
    if (each.is_symlink()) links.push_back(each);
  }
  for (const fs::path& link : links) {
    const fs::path written = fs::read_symlink(link);
    if (leads_into(link.parent_path() / written, tree)) continue;
    const fs::path name = link.lexically_relative(tree);
    const fs::path target = fs::weakly_canonical(repository / name.parent_path() / written);
    if (fs::is_character_file(target)) continue;
    fs::remove(link);
    if (leads_into(target, repository)) {
      fs::create_symlink(target.lexically_relative(repository / name.parent_path()), link);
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

// Carries out --benchmarks-from.
void take_benchmarks(const Project& project, const fs::path& tree) {
  Project plain;
  plain.repository = project.repository;
  plain.build = project.build;
  const Checkout donor(plain, project.benchmarks_from.front());
  for (const std::string& path : std::span(project.benchmarks_from).subspan(1)) {
    if (!fs::exists(donor.source() / path) || !leads_into(donor.source() / path, donor.source()))
      throw std::invalid_argument(fmt::format(
          "--benchmarks-from: that revision has no '{}'; paths start at the root of the repository",
          path));
    if (leads_into(tree / path, tree)) fs::remove_all(tree / path);
    copy_path(donor.source(), path, tree);
  }
}

// Carries out --keep for one path.
void copy_untracked(const fs::path& repository, const std::string& path, const fs::path& tree) {
  const auto list = [&](const char* kind) {
    return git_list(repository, {"ls-files", "-z", kind, "--", path});
  };
  std::vector<std::string> files = list("--others");
  // Git lists nothing inside another clone.
  if (files.empty() && list("--cached").empty() && fs::exists(repository / path)) files = {path};
  if (files.empty())
    throw std::invalid_argument(fmt::format(
        "--keep: the working tree has no untracked file at '{}'; paths start at the root of the "
        "repository",
        path));
  for (const std::string& file : files) copy_path(repository, file, tree);
}

}  // namespace

bool leads_into(const fs::path& path, const fs::path& folder) {
  std::error_code loop;
  const fs::path way = fs::weakly_canonical(path, loop).lexically_relative(folder);
  return loop || (!way.empty() && *way.begin() != "..");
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
    write_commit(project.repository, id, source());
  }
  if (!project.variant.empty()) label_ += " as " + project.variant;
  if (!project.benchmarks_from.empty()) take_benchmarks(project, source());
  for (const std::string& path : project.keep) copy_untracked(project.repository, path, source());
  replace_links_that_leave(source(), project.repository);
}

void Checkout::write_commit(const fs::path& repository, const std::string& commit,
                            const fs::path& to) {
  clone_into(to, repository, commit);
  for (const std::string& entry : git_list(to, {"ls-files", "--stage", "-z"})) {
    constexpr std::string_view submodule_mode = "160000 ";
    if (!entry.starts_with(submodule_mode)) continue;
    const fs::path path = entry.substr(entry.find('\t') + 1);
    if (fs::exists(repository / path / ".git")) {
      write_commit(repository / path, entry.substr(submodule_mode.size(), commit.size()),
                   to / path);
    } else {
      missing_.push_back((to / path).lexically_relative(source()));
    }
  }
}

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
    // Such a link or file is usually output of the user's own build, and may be out of date.
    const fs::path file = repository / path;
    const bool is_folder_elsewhere = fs::is_directory(file) && !leads_into(file, repository);
    if (!is_folder_elsewhere && !(skips_compiled && is_compiled(file))) copy(path);
  }
}

}  // namespace friends4
