// Builds revisions, and keeps the builds.
#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "build.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/building.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "git.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t most_cached_trees = 64;

// The outermost folder with a CMakeLists.txt, on the way from the top to the current folder.
fs::path cmake_folder(const fs::path& repository) {
  fs::path folder = ".";
  for (const fs::path& step : fs::relative(fs::current_path(), repository)) {
    if (fs::exists(repository / folder / "CMakeLists.txt")) break;
    folder /= step;
  }
  return folder;
}

/// One source folder and one build folder serve all revisions of a project, so that each build is
/// incremental and equal code gives equal binaries. One process uses them at a time.
class BuildCache {
 public:
  explicit BuildCache(const Project& project)
      : repository_(project.repository),
        target_(project.target),
        compiler_(support::output_of({{support::variable_or("CXX", "c++"), "--version"}})) {
    compiler_.resize(std::min(compiler_.find('\n'), compiler_.size()));
    configure_ = {"cmake",
                  "-S",
                  "source" / cmake_folder(repository_),
                  "-B",
                  "build",
                  "-GNinja",
                  "-DCMAKE_BUILD_TYPE=Release",
                  "-DFRIENDS4_TARGET=" + target_,
                  fmt::format("-DFRIENDS4_LAYOUTS={}", layout_count)};
    configure_.insert(configure_.end(), project.cmake_arguments.begin(),
                      project.cmake_arguments.end());
    const std::string recipe =
        fmt::format("{} {} {} {} {} {} {}", repository_.string(), fmt::join(configure_, " "),
                    compiler_, support::variable_or("CXXFLAGS", ""),
                    support::read_file(support::data_file("layouts.cmake")),
                    support::read_file(support::data_file("link-layouts")),
                    support::find_program({"ld.lld"}).has_value());
    const fs::path caches = support::variable_or(
        "XDG_CACHE_HOME", support::variable_or("HOME", fs::temp_directory_path()) + "/.cache");
    folder_ = fs::weakly_canonical(fs::absolute(caches)) / "friends4" /
              fmt::format("{:016x}", std::hash<std::string>()(recipe));
    configure_.insert(configure_.end(),
                      {"-DCMAKE_PROJECT_INCLUDE=" + support::data_file("layouts.cmake").string(),
                       "-DFRIENDS4_OUTPUT=" + (folder_ / "linked").string()});
    fs::create_directories(folder_ / "trees");
    lock_ = open((folder_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    while (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      support::throw_if_interrupted();
      usleep(100'000);
    }
  }
  BuildCache(const BuildCache&) = delete;
  BuildCache& operator=(const BuildCache&) = delete;
  ~BuildCache() { close(lock_); }

  Program program_of(const std::string& commit, bool with_changes, const std::string& label) {
    Mirror mirror(repository_, folder_);
    const std::string tree = with_changes ? mirror.working_tree(commit) : mirror.tree_of(commit);
    const fs::path kept = folder_ / "trees" / tree;
    if (!fs::exists(kept)) {
      support::note(fmt::format("Building {}", support::printable(label)));
      mirror.check_out(tree, folder_ / "source");
      build(label);
      keep(kept);
    }
    fs::last_write_time(kept, fs::file_time_type::clock::now());
    const std::string libraries = support::variable_or("LD_LIBRARY_PATH", "");
    Program program{.label = label,
                    .file = kept / "benchmarks",
                    .environment = {{"LD_LIBRARY_PATH",
                                     kept.string() + (libraries.empty() ? "" : ":") + libraries}},
                    .sources = kept / "source",
                    .built_from = folder_ / "source",
                    .compiler = compiler_};
    for (int seed = 1; fs::exists(kept / fmt::format("layout-{}", seed)); ++seed)
      program.layouts.push_back(kept / fmt::format("layout-{}", seed));
    return program;
  }

 private:
  void build(const std::string& label) {
    support::require_program({"ninja"}, "ninja-build");
    fs::remove(folder_ /
               "build/CMakeCache.txt");  // Or one revision's defaults would serve for all.
    for (const Arguments& step :
         {configure_, Arguments{"cmake", "--build", "build", "--target", target_}}) {
      const support::Exit exit =
          support::run_build({.arguments = step, .directory = folder_}, "building " + label);
      if (exit.succeeded()) continue;
      const std::string log = exit.out + exit.err;
      const std::size_t error = std::min(log.find("error: "), log.find("Error"));
      throw BuildFailed(fmt::format(
          "{} does not build:\n{}\nIf it needs an option, pass that with --cmake-arg. The build is "
          "in {}.",
          label, log.substr(error == std::string::npos ? 0 : log.rfind('\n', error) + 1, 2000),
          (folder_ / "build").string()));
    }
  }

  void keep(const fs::path& kept) {
    std::vector<fs::path> trees(fs::directory_iterator(kept.parent_path()), {});
    if (trees.size() >= most_cached_trees) {
      fs::remove_all(std::ranges::min(
          trees, {}, [](const fs::path& tree) { return fs::last_write_time(tree); }));
    }
    const fs::path partial = folder_ / "partial";
    fs::remove_all(partial);
    fs::copy(folder_ / "linked", partial);
    for (const auto& entry : fs::recursive_directory_iterator(folder_ / "build")) {
      const fs::path& file = entry.path();
      if (fs::is_regular_file(file) &&
          (file.filename().string() + '.').find(".so.") != std::string::npos)
        fs::copy_file(file, partial / file.filename(), fs::copy_options::skip_existing);
    }
    // Git replaces a file and never rewrites it, so a link keeps this revision's text.
    fs::copy(folder_ / "source", partial / "source",
             fs::copy_options::recursive | fs::copy_options::create_hard_links |
                 fs::copy_options::skip_symlinks);
    fs::rename(partial, kept);
  }

  fs::path repository_;
  std::string target_;
  std::string compiler_;
  Arguments configure_;
  fs::path folder_;
  int lock_ = -1;
};

}  // namespace

Program build_revision(const Project& project, const std::string& revision) {
  const std::string id = commit_id(project, revision);
  const std::string label = revision == "." ? "the working tree"
                            : id.starts_with(revision)
                                ? id.substr(0, 10)
                                : fmt::format("{} ({})", revision, id.substr(0, 10));
  return BuildCache(project).program_of(id, revision == ".", label);
}

}  // namespace friends4::bench
