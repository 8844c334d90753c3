// Builds revisions, and keeps the builds.
#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "build.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "git.hpp"
#include "links.hpp"
#include "own_files.hpp"
#include "stand_ins.hpp"
#include "toolchain.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t most_cached_trees = 32;
constexpr const char* facts_file = "facts.json";

fs::path in_caches(const std::string& key) {
  const fs::path caches = support::variable_or(
      "XDG_CACHE_HOME", support::variable_or("HOME", fs::temp_directory_path()) + "/.cache");
  return fs::weakly_canonical(fs::absolute(caches)) / "friends4" /
         fmt::format("{:016x}", std::hash<std::string>()(key));
}

// Its name is a hash of all that decides what a build gives, but for the revision and the programs.
fs::path cache_folder(const Project& project) {
  return in_caches(fmt::format(
      "{}\n{}", fmt::join(project.cmake_arguments, "\n"),
      fmt::join(
          {project.repository.string(), project.source, project.preset, project.build,
           compiler_version(), build_environment(), support::find_program({"ld.lld"}).value_or(""),
           support::read_file(support::data_file("compile")), support::read_file(linked_agent())},
          "\n")));
}

// Another linker may lose code without a word.
bool layouts_list_the_same(const Program& program) {
  try {
    return list_benchmarks(program, 0) == list_benchmarks(program);
  } catch (const NoBenchmarks&) {
    return false;
  }
}

bool lacks_line_tables(const fs::path& program) {
  return support::run({{"objdump", "--section-headers", program}}).out.find("debug_line") ==
         std::string::npos;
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
      fs::remove_all(folder_ / "trees");
      fs::remove_all(folder_ / parked_folder / "build");
      fs::remove(folder_ / outside_files);
    }
    fs::create_directories(folder_ / "trees");
  }

  Program program_of(const std::string& revision, const std::string& label) {
    Mirror mirror(project_.repository, folder_);
    const std::string tree = tree_to_build(mirror, revision);
    const std::string programs = fmt::format("{}", fmt::join(program_names(project_), "\n"));
    const fs::path kept =
        folder_ / "trees" / fmt::format("{}-{:08x}", tree, std::hash<std::string>()(programs));
    if (!fs::exists(kept)) {
      support::note("Building " + label);
      const RealFolders folders(folder_);
      // Few Makefiles know all that a file depends on. Only from nothing is their build sure.
      const auto strays = project_.build.empty() ? Mirror::Strays::stay : Mirror::Strays::go;
      const Checkout checkout{
          label, folder_,
          mirror.check_out(tree, commit_id(project_, revision), folder_ / "source", strays)};
      const StandIns stand_ins = write_stand_ins(folder_ / "compilers", project_.build.empty());
      const Built built = build(project_, checkout, stand_ins.environment);
      record_outside_files(folder_, project_.targets, stand_ins.compilers);
      make_room();
      fs::remove_all(folder_ / "partial");
      fs::create_directory(folder_ / "partial");
      folders.copy_to(folder_ / "partial", mirror.strays_in(folder_ / "source"));
      keep(built, folder_ / "partial", kept, label);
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
    std::string tree = tree_of(revision);
    if (revision == "." && !project_.build.empty()) tree = mirror.without_compiled(tree);
    if (!graft.empty())
      tree = mirror.with_paths_from(tree, tree_of(graft[0]), {graft.begin() + 1, graft.end()});
    return project_.keep.empty() ? tree : mirror.with_untracked(tree, project_.keep);
  }

  void keep(Built built, const fs::path& partial, const fs::path& kept, const std::string& label) {
    const Relinked relinked = keep_programs(built.programs, partial);
    record_outside_files(folder_, {}, {relinked.command.begin(), relinked.command.end()});
    if (relinked.command.empty())
      built.warnings.emplace_back(
          "Its link was not seen or cannot be repeated, so it has no layouts, and no agent for a "
          "static Google "
          "Benchmark. "
          "Let the build take its compiler from the PATH, CC or CXX.");
    if (std::ranges::any_of(built.programs, lacks_line_tables))
      built.warnings.emplace_back(
          "It has no line tables, so explain can name no lines. If the build hid its compiler, "
          "layouts move only whole files.");

    support::Json facts{{"compiler", compiler_version(relinked.command)},
                        {"seconds_for_a_layout", relinked.seconds_for_a_layout},
                        {"warnings", built.warnings}};
    support::write_file(partial / facts_file, facts.dump());
    const Program program = program_in(partial, label);
    if (!program.layouts.empty() && !layouts_list_the_same(program)) {
      facts["seconds_for_a_layout"] = 0;
      support::write_file(partial / facts_file, facts.dump());
    }
    fs::rename(partial, kept);
  }

  void make_room() const {
    std::vector<fs::path> trees(fs::directory_iterator(folder_ / "trees"), {});
    if (trees.size() < most_cached_trees) return;
    const auto last_use = [](const fs::path& tree) { return fs::last_write_time(tree); };
    fs::remove_all(std::ranges::min(trees, {}, last_use));
  }

  [[nodiscard]] Program program_in(const fs::path& kept, const std::string& label) const {
    const auto facts = support::Json::parse(support::read_file(kept / facts_file));
    Program program{.label = label,
                    .arguments = project_.arguments,
                    .variables = project_.variables,
                    .directory = kept / "source" / project_.working_directory,
                    .timeout = support::Seconds(project_.timeout),
                    .sources = kept / "source",
                    .built_from = folder_ / "source",
                    .compiler = facts["compiler"],
                    .warnings = facts["warnings"]};
    for (const std::string& name : program_names(project_))
      program.files.push_back(
          {kept / kept_name(program.files.size()), fmt::format("{} of {}", name, label)});
    for (int seed = 1; seed <= layouts_for(facts["seconds_for_a_layout"]); ++seed)
      program.layouts.push_back(kept / fmt::format("layout-{}", seed));
    return program;
  }

  // A slow link makes fewer.
  [[nodiscard]] int layouts_for(double seconds_for_each) const {
    constexpr int enough = 32;
    constexpr double most_seconds = 20;
    if (seconds_for_each == 0) return 0;
    const double affordable = std::max<double>(most_seconds / seconds_for_each, enough);
    return static_cast<int>(std::min<double>(affordable, project_.layouts));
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
