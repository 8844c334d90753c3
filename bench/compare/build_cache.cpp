// Builds revisions, and keeps the builds.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "git.hpp"
#include "side.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t most_cached_trees = 64;

// Line tables for `explain`, in the DWARF that Valgrind reads, and sections to shuffle.
constexpr std::string_view compiler_flags = "-gdwarf-4 -g1 -ffunction-sections";

/// One source folder and one build folder serve all revisions, so that each build is incremental
/// and equal code gives equal binaries. One process uses them at a time.
class BuildCache {
 public:
  BuildCache()
      : compiler_(support::variable_or("CXX", "c++")),
        shuffles_(support::find_program({"ld.lld"}).has_value()) {
    version_ = support::output_of({{compiler_, "--version"}});
    version_ = version_.substr(0, version_.find('\n'));
    const std::string toolchain = fmt::format(
        "{} {} {} {} {}", version_, support::variable_or("CXXFLAGS", ""), compiler_flags,
        support::read_file(support::data_file("layouts.cmake")), shuffles_);
    const fs::path caches = support::variable_or(
        "XDG_CACHE_HOME", support::variable_or("HOME", fs::temp_directory_path()) + "/.cache");
    folder_ = fs::absolute(caches) / "friends4" /
              fmt::format("{:016x}", std::hash<std::string>()(toolchain));
    fs::create_directories(folder_ / "source");
    fs::create_directories(folder_ / "trees");
    lock_ = open((folder_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    while (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      support::throw_if_interrupted();
      usleep(100'000);
    }
    if (!fs::exists(folder_ / "git/objects"))
      support::output_of({{"git", "init", "--quiet", "--bare", folder_ / "git"}});
    fs::remove(folder_ / "git/index.lock");  // Left by an interrupt.
  }
  BuildCache(const BuildCache&) = delete;
  BuildCache& operator=(const BuildCache&) = delete;
  ~BuildCache() { close(lock_); }

  std::string snapshot_working_tree() {
    const support::ScratchFolder scratch;
    const fs::path root = support::checkout("the working tree");
    own_git({"read-tree", commit_id("HEAD")}, root, scratch / "index");
    own_git({"add", "--all"}, root, scratch / "index");
    return own_git({"write-tree"}, root, scratch / "index");
  }

  Side side_of(const std::string& tree, const std::string& label) {
    const fs::path kept = folder_ / "trees" / tree;
    if (!fs::exists(kept)) {
      support::note(fmt::format("Building {}", support::printable(label)));
      build(tree, label);
      keep(kept);
    }
    fs::last_write_time(kept, fs::file_time_type::clock::now());
    Side side{.label = label,
              .program = kept / "friends4-benchmarks",
              .sources = kept,
              .compiler = version_};
    for (int seed = 1; shuffles_ && seed <= layout_count; ++seed)
      side.layouts.push_back(kept / fmt::format("layout-{}", seed));
    return side;
  }

 private:
  // A repository of our own that borrows the user's objects, so that nothing is written to theirs.
  std::string own_git(Arguments arguments, const fs::path& work_tree, const fs::path& index) {
    const fs::path objects = support::checkout("a git revision") /
                             support::output_of(git({"rev-parse", "--git-path", "objects"}));
    support::write_file(folder_ / "git/objects/info/alternates", objects.string() + '\n');
    support::Command command = git(std::move(arguments));
    command.directory = work_tree;
    command.environment = {
        {"GIT_DIR", folder_ / "git"}, {"GIT_WORK_TREE", work_tree}, {"GIT_INDEX_FILE", index}};
    return support::output_of(command);
  }

  void build(const std::string& tree, const std::string& label) {
    own_git({"read-tree", "--reset", "-u", tree}, folder_ / "source", folder_ / "git/index");
    std::string seeds;
    for (int seed = 1; shuffles_ && seed <= layout_count; ++seed) seeds += fmt::format("{};", seed);
    if (!seeds.empty()) seeds.pop_back();
    const Arguments configure{
        "cmake",
        "-S",
        "source",
        "-B",
        "build",
        "-GNinja",
        "-DCMAKE_BUILD_TYPE=Release",
        "-DFRIENDS4_TESTS=OFF",
        fmt::format("-DCMAKE_CXX_FLAGS={} {}", support::variable_or("CXXFLAGS", ""),
                    compiler_flags),
        "-DCMAKE_PROJECT_INCLUDE=" + support::data_file("layouts.cmake").string(),
        "-DLAYOUT_SEEDS=" + seeds};
    for (const Arguments& step :
         {configure, Arguments{"cmake", "--build", "build", "--target", "layouts"}}) {
      const support::Exit exit = support::run({.arguments = step, .directory = folder_});
      const std::string log = exit.out + exit.err;
      if (exit.succeeded()) continue;
      const std::size_t error = log.find("rror");
      throw BuildFailed(fmt::format(
          "{} does not build:\n{}", label,
          log.substr(error == std::string::npos ? 0 : log.rfind('\n', error) + 1, 2000)));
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
    fs::copy(folder_ / "build/bin", partial);
    for (const char* code : {"core", "bench"})
      fs::copy(folder_ / "source" / code, partial / code, fs::copy_options::recursive);
    fs::rename(partial, kept);
  }

  std::string compiler_;
  std::string version_;
  bool shuffles_;
  fs::path folder_;
  int lock_ = -1;
};

}  // namespace

Side build_revision(const std::string& revision) {
  const std::string id = commit_id(revision == "." ? "HEAD" : revision);
  BuildCache cache;
  if (revision == ".") return cache.side_of(cache.snapshot_working_tree(), "the working tree");
  const std::string label = id.starts_with(revision)
                                ? id.substr(0, 10)
                                : fmt::format("{} ({})", revision, id.substr(0, 10));
  return cache.side_of(support::output_of(git({"rev-parse", id + "^{tree}"})), label);
}

}  // namespace friends4::bench
