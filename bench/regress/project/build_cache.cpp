// Builds revisions, and keeps the builds.
#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"
#include "core/support/terminal.hpp"
#include "git.hpp"
#include "own_files.hpp"
#include "program.hpp"
#include "toolchain.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t most_cached_trees = 32;

fs::path linked_agent() { return support::library_file("libfriends4-linked-agent.a"); }

// The outermost folder with a CMakeLists.txt, on the way from the top to the current folder.
fs::path cmake_folder(const fs::path& repository) {
  fs::path folder = ".";
  for (const fs::path& step : fs::relative(fs::current_path(), repository)) {
    if (fs::exists(repository / folder / "CMakeLists.txt")) break;
    folder /= step;
  }
  return folder;
}

fs::path in_caches(const std::string& key) {
  const fs::path caches = support::variable_or(
      "XDG_CACHE_HOME", support::variable_or("HOME", fs::temp_directory_path()) + "/.cache");
  return fs::weakly_canonical(fs::absolute(caches)) / "friends4" /
         fmt::format("{:016x}", std::hash<std::string>()(key));
}

// Its name is a hash of all that decides what a build gives, but for the revision.
fs::path cache_folder(const Project& project) {
  const std::string recipe = fmt::format(
      "{}",
      fmt::join(
          {project.repository.string(), cmake_folder(project.repository).string(), project.target,
           fmt::format("{}", fmt::join(project.cmake_arguments, "\n")), compiler_version(),
           build_environment(), support::find_program({"ld.lld"}).value_or(""),
           std::to_string(project.layouts), support::read_file(support::data_file("layouts.cmake")),
           support::read_file(support::data_file("link-layouts")),
           support::read_file(linked_agent())},
          "\n"));
  return in_caches(recipe);
}

// These say nothing of the revision, so no search may step over it for them.
std::optional<std::string> machines_fault(const support::Exit& exit) {
  if (exit.cause != support::Exit::Cause::exited) return "the build " + exit.describe();
  for (const char* sign :
       {"No space left on device", "Disk quota exceeded", "Cannot allocate memory",
        "virtual memory exhausted", "Killed signal terminated program"}) {
    if ((exit.out + exit.err).find(sign) != std::string::npos) return sign;
  }
  return std::nullopt;
}

std::string from_first_error(const std::string& log) {
  constexpr std::size_t most_bytes = 2000;
  const std::size_t error = std::min(log.find("error: "), log.find("Error"));
  return log.substr(error == std::string::npos ? 0 : log.rfind('\n', error) + 1, most_bytes);
}

// Those that have the program and each library. A slow link makes fewer.
std::vector<fs::path> whole_layouts(const fs::path& kept) {
  const auto files_in = [](const fs::path& folder) {
    return fs::exists(folder) ? std::distance(fs::directory_iterator(folder), {}) : 0;
  };
  std::vector<fs::path> layouts;
  if (files_in(kept / "unshuffled") > 0) return layouts;
  for (int seed = 1;; ++seed) {
    const fs::path layout = kept / fmt::format("layout-{}", seed);
    if (files_in(layout) == 0 || files_in(layout) != files_in(kept / "layout-1")) return layouts;
    layouts.push_back(layout);
  }
}

// Another linker may lose code without a word.
bool layouts_list_the_same(const Program& program) {
  try {
    return list_benchmarks(program, 0) == list_benchmarks(program);
  } catch (const NoBenchmarks&) {
    return false;
  }
}

// Until this process ends, since another's build would take the paths from the programs that it
// runs. One lock serves all the variants, so that two runs never wait for each other.
void lock_for_good(const fs::path& repository) {
  static std::set<fs::path> locked;
  if (!locked.insert(repository).second) return;
  const std::string file = in_caches(repository).string() + ".lock";
  const int lock = open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  for (int tries = 0; flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries == 10) support::note("Waiting for another run on this project to end");
    support::throw_if_interrupted();
    usleep(100'000);
  }
}

/// One source folder and one build folder serve all revisions of a project, so that each build is
/// incremental and equal code gives equal binaries. One process uses them at a time.
class BuildCache {
 public:
  explicit BuildCache(const Project& project) : project_(project), folder_(cache_folder(project)) {
    fs::create_directories(folder_);
    lock_for_good(project.repository);
    park_folders(folder_);
    if (any_outside_file_changed(folder_)) {
      support::note("A compiler or a library has changed, so the kept builds go");
      for (const char* part : {"trees", "linked"}) fs::remove_all(folder_ / part);
      fs::remove_all(folder_ / parked_folder / "build");
      fs::remove(folder_ / outside_files);
    }
    fs::create_directories(folder_ / "trees");
  }

  Program program_of(const std::string& revision, const std::string& label) {
    Mirror mirror(project_.repository, folder_);
    const std::string tree = tree_to_build(mirror, revision);
    const fs::path kept = folder_ / "trees" / tree;
    if (!fs::exists(kept)) {
      support::note("Building " + label);
      const RealFolders folders(folder_);
      const std::vector<std::string> missing_submodules =
          mirror.check_out(tree, folder_ / "source");
      build(label, missing_submodules);
      keep(folders, kept, label);
    }
    park_folders(folder_);
    fs::last_write_time(kept, fs::file_time_type::clock::now());
    return program_in(kept, label);
  }

 private:
  std::string tree_to_build(Mirror& mirror, const std::string& revision) const {
    const auto tree_of = [&](const std::string& name) {
      const std::string commit = commit_id(project_, name);
      return name == "." ? mirror.working_tree(commit) : mirror.tree_of(commit);
    };
    const Arguments& graft = project_.benchmarks_from;
    if (graft.empty()) return tree_of(revision);
    return mirror.with_paths_from(tree_of(revision), tree_of(graft[0]),
                                  {graft.begin() + 1, graft.end()});
  }

  [[nodiscard]] Arguments configure_command() const {
    Arguments command{"cmake",
                      "-S" + ("source" / cmake_folder(project_.repository)).string(),
                      "-Bbuild",
                      "-GNinja",
                      "-DCMAKE_BUILD_TYPE=Release",
                      "-DCMAKE_CONFIGURATION_TYPES=Release"};
    command.insert(command.end(), project_.cmake_arguments.begin(), project_.cmake_arguments.end());
    command.insert(command.end(),
                   {"-DCMAKE_PROJECT_INCLUDE=" + support::data_file("layouts.cmake").string(),
                    "-DFRIENDS4_TARGET=" + project_.target,
                    "-DFRIENDS4_LAYOUTS=" + std::to_string(project_.layouts),
                    "-DFRIENDS4_AGENT=" + linked_agent().string(),
                    "-DFRIENDS4_OUTPUT=" + (folder_ / "linked").string()});
    return command;
  }

  void build(const std::string& label, const std::vector<std::string>& missing_submodules) {
    support::require_program({"ninja"}, "ninja-build");
    // Or one revision's defaults would serve for all.
    fs::remove(folder_ / "build/CMakeCache.txt");
    const Arguments compile{"cmake", "--build", "build", "--target", project_.target};
    for (const Arguments& step : {configure_command(), compile}) {
      const support::Exit exit =
          support::run_build({.arguments = step, .directory = folder_}, "building " + label);
      if (exit.succeeded()) continue;
      if (const std::optional<std::string> fault = machines_fault(exit))
        throw std::runtime_error(
            fmt::format("cannot build {} in {}: {}", label, folder_.string(), *fault));
      const std::string way_out =
          missing_submodules.empty()
              ? "If it needs an option, pass that with --cmake-arg."
              : fmt::format(
                    "If it needs the submodule {}, run 'git submodule update --init --recursive'.",
                    fmt::join(missing_submodules, " or "));
      throw BuildFailed(fmt::format("{} does not build:\n{}\n{} The build is in {}.", label,
                                    from_first_error(exit.out + exit.err), way_out,
                                    (folder_ / parked_folder / "build").string()));
    }
    record_outside_files(folder_, project_.target);
  }

  void keep(const RealFolders& folders, const fs::path& kept, const std::string& label) {
    make_room();
    const fs::path partial = folder_ / "partial";
    fs::remove_all(partial);
    fs::copy(folder_ / "linked", partial, fs::copy_options::recursive);
    folders.copy_to(partial);
    const Program program = program_in(partial, label);
    if (!program.layouts.empty() && !layouts_list_the_same(program))
      support::write_file(partial / "unshuffled/benchmarks", "");
    fs::rename(partial, kept);
  }

  void make_room() const {
    std::vector<fs::path> trees(fs::directory_iterator(folder_ / "trees"), {});
    if (trees.size() < most_cached_trees) return;
    const auto last_use = [](const fs::path& tree) { return fs::last_write_time(tree); };
    fs::remove_all(std::ranges::min(trees, {}, last_use));
  }

  [[nodiscard]] Program program_in(const fs::path& kept, const std::string& label) const {
    return {.label = label,
            .file = kept / "benchmarks",
            .arguments = project_.arguments,
            .variables = project_.variables,
            .directory = kept / "source" / project_.working_directory,
            .layouts = whole_layouts(kept),
            .sources = kept / "source",
            .built_from = folder_ / "source",
            .compiler = compiler_version(kept / "build")};
  }

  const Project& project_;
  fs::path folder_;
};

std::string label_of(const std::string& revision, const std::string& id) {
  if (revision == ".") return "the working tree";
  return id.starts_with(revision) ? id.substr(0, 10) : fmt::format("{} ({:.10})", revision, id);
}

}  // namespace

Program build_revision(const Project& project, const std::string& revision) {
  std::string label = label_of(revision, commit_id(project, revision));
  if (!project.variant.empty()) label += " as " + project.variant;
  return BuildCache(project).program_of(revision, label);
}

}  // namespace friends4::bench
