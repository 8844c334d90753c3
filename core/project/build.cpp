#include "build.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cmake.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/report/table.hpp"

namespace friends4 {
namespace {

namespace fs = std::filesystem;

std::string from_first_error(const std::string& log) {
  constexpr std::size_t most_bytes = 2000;
  std::size_t error = std::string::npos;
  for (const char* sign : {"error: ", "Error", "ERROR:", "undefined reference", "ld: cannot"}) {
    std::size_t at = log.find(sign);
    // CMake's status lines name its checks, such as "-- Looking for GetLastError".
    while (at != log.npos && log.compare(log.rfind('\n', at) + 1, 3, "-- ") == 0)
      at = log.find(sign, at + 1);
    error = std::min(error, at);
  }
  if (error == std::string::npos) return log.substr(log.size() - std::min(log.size(), most_bytes));
  return log.substr(log.rfind('\n', error) + 1, most_bytes);
}

class Builder {
 public:
  Builder(const Recipe& recipe, const Checkout& checkout, const Environment& environment)
      : recipe_(recipe),
        checkout_(checkout),
        environment_(wrap_compilers(checkout.folder(), environment, recipe.build.empty())) {
    // What the build's tools leave there goes with the checkout. Bazel reads the second.
    fs::create_directory(checkout.folder() / "tmp");
    for (const char* name : {"TMPDIR", "TEST_TMPDIR"})
      environment_[name] = checkout.folder() / "tmp";
  }

  [[nodiscard]] Built by_command() const {
    run({.arguments = {"bash", "-c", recipe_.build}, .directory = checkout_.source()});
    Built built;
    for (const std::string& path : recipe_.executables) {
      built.programs.push_back(checkout_.source() / path);
      if (!fs::is_regular_file(built.programs.back()))
        throw BuildFailed(
            fmt::format("the build of {} made no '{}'; --executable is from the root of the tree",
                        checkout_.label(), path));
    }
    return built;
  }

  [[nodiscard]] Built by_cmake() const {
    const fs::path& folder = checkout_.folder();
    const fs::path list = fs::path(recipe_.source) / "CMakeLists.txt";
    if (!fs::exists(checkout_.source() / list))
      throw BuildFailed(fmt::format(
          "{} has no {}. --source names the folder of a CMake project, and --build runs any other "
          "build. {}",
          checkout_.label(), list.string(), pointer_to_init()));
    Built built;
    const std::string log = run(configure_command(recipe_, folder)).err;
    for (const std::string& name : unused_variables(recipe_, log))
      built.warnings.push_back(fmt::format("Nothing in its build read the variable {}.", name));

    const std::vector<CMakeExecutable> all = executables_in(folder);
    for (const std::string& target : recipe_.targets)
      built.programs.push_back(file_of(target, all));
    const std::string jobs = std::to_string(support::usable_cores().size() + 1);
    support::Command compile{
        {"cmake", "--build", "build", "--config", configuration_in(folder), "--target"},
        {{"CMAKE_BUILD_PARALLEL_LEVEL", support::variable_or("CMAKE_BUILD_PARALLEL_LEVEL", jobs)}},
        folder};
    std::ranges::copy(recipe_.targets, std::back_inserter(compile.arguments));
    run(compile);
    return built;
  }

 private:
  [[nodiscard]] fs::path file_of(const std::string& target,
                                 const std::vector<CMakeExecutable>& all) const {
    const auto found = std::ranges::find(all, target, &CMakeExecutable::name);
    if (found != all.end()) return found->file;
    const std::string others =
        all.empty() ? "CMake knows of no executable there"
                    : "There are: " + support::list_in_words(mapped(all, &CMakeExecutable::name));
    throw BuildFailed(fmt::format(
        "in {}, no executable target is called '{}'. {}.\nName one with --target, or switch it on "
        "with --cmake-arg=-DOPTION=ON. {}",
        checkout_.label(), target, others, pointer_to_init()));
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): it throws on failure, and few need its output.
  support::Exit run(support::Command step) const {
    step.environment.insert(environment_.begin(), environment_.end());
    step.open_folder = checkout_.folder();
    support::Exit exit = support::run_build(step, "building " + checkout_.label());
    if (exit.succeeded()) return exit;
    // That says nothing of the revision, so no search may step over it.
    if (const std::optional<std::string> fault = support::machines_fault(exit))
      throw std::runtime_error(fmt::format("cannot build {} in {}: {}", checkout_.label(),
                                           checkout_.folder().parent_path().string(), *fault));
    // The checkout is gone by the time that this is read, so paths are from the root of the tree.
    std::string error = describe_failed_build(exit, checkout_.missing_submodules());
    for (const std::string root : {checkout_.source() / "", common_folder_name / "source/"}) {
      while (error.find(root) != error.npos) error.erase(error.find(root), root.size());
    }
    throw BuildFailed(fmt::format("{} does not build:\n{}", checkout_.label(), error));
  }

  const Recipe& recipe_;
  const Checkout& checkout_;
  Environment environment_;
};

}  // namespace

Built build(const Recipe& recipe, const Checkout& checkout, const Environment& environment) {
  const Builder builder(recipe, checkout, environment);
  return recipe.build.empty() ? builder.by_cmake() : builder.by_command();
}

// A missing header is not named with its folder, so any submodule may have it.
std::string describe_failed_build(const support::Exit& exit,
                                  const std::vector<std::string>& missing_submodules) {
  std::string error = from_first_error(exit.out + exit.err);
  const auto says = [&](const std::string& words) { return error.find(words) != error.npos; };
  std::vector<std::string> suspects = missing_submodules;
  if (!says("No such file or directory\n") && !says("file not found"))
    std::erase_if(suspects, [&](const std::string& path) { return !says(path); });
  if (suspects.empty()) return error;
  return fmt::format(
      "{}\nIf it needs the submodule {}, run 'git submodule update --init --recursive'.", error,
      fmt::join(suspects, " or "));
}

}  // namespace friends4
