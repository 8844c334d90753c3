#include "build.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cmake.hpp"
#include "compiler_wrapper.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/report/table.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

std::string excerpt_from_first_error(const std::string& log) {
  constexpr std::size_t most_bytes = 2000;
  const Pattern is_error("error: |Error|ERROR:|undefined reference|ld: cannot");
  std::size_t at = 0;
  for (const std::string& line : support::split(log)) {
    // CMake's status lines name its checks, such as "-- Looking for GetLastError".
    if (!line.starts_with("-- ") && is_error.selects({line})) return log.substr(at, most_bytes);
    at += line.size() + 1;
  }
  return log.substr(log.size() - std::min(log.size(), most_bytes));  // No error: show the end.
}

// Runs one command of a build, and returns its stderr. Throws if it fails.
std::string run_step(support::Command step, const Checkout& checkout, Environment environment) {
  step.environment.merge(environment);
  step.open_folder = checkout.folder();
  const support::Exit exit = support::run_build(step, "building " + checkout.label());
  if (exit.succeeded()) return exit.err;
  // A full disk or the like must not throw BuildFailed, or bisect would skip a sound revision.
  if (const std::optional<std::string> fault = support::resource_failure_of(exit))
    throw std::runtime_error(fmt::format("cannot build {} in {}: {}", checkout.label(),
                                         checkout.folder().parent_path().string(), *fault));
  // The checkout is gone by the time that the user reads this, so paths are made relative.
  std::string error = describe_failed_build(exit, checkout.missing_submodules());
  for (const std::string root : {checkout.source() / "", common_folder_name / "source/"}) {
    while (error.find(root) != error.npos) error.erase(error.find(root), root.size());
  }
  throw BuildFailed(fmt::format("{} does not build:\n{}", checkout.label(), error));
}

fs::path file_of_target(const std::string& target, const std::vector<CMakeExecutable>& all,
                        const Checkout& checkout) {
  const auto found = std::ranges::find(all, target, &CMakeExecutable::name);
  if (found != all.end()) return found->file;
  const std::string others =
      all.empty() ? "CMake knows of no executable there"
                  : "There are: " + support::list_in_words(mapped(all, &CMakeExecutable::name));
  throw BuildFailed(fmt::format(
      "in {}, no executable target is called '{}'. {}.\nName one with --target, or switch it on "
      "with --cmake-arg=-DOPTION=ON. {}",
      checkout.label(), target, others, init_hint()));
}

Built build_with_cmake(const Recipe& recipe, const Checkout& checkout,
                       const Environment& environment) {
  const fs::path& folder = checkout.folder();
  const fs::path cmake_lists = fs::path(recipe.source) / "CMakeLists.txt";
  if (!fs::exists(checkout.source() / cmake_lists))
    throw BuildFailed(fmt::format(
        "{} has no {}. --source names the folder of a CMake project, and --build runs any other "
        "build. {}",
        checkout.label(), cmake_lists.string(), init_hint()));
  Built built;
  const std::string log = run_step(configure_command(recipe, folder), checkout, environment);
  // Under this heading, CMake lists each unused -D variable on an indented line.
  const std::size_t heading = log.find("Manually-specified variables were not used");
  for (const std::string& name : names_of_defined_variables(recipe)) {
    if (log.find("    " + name + "\n", heading) != log.npos)
      built.warnings.push_back(fmt::format("Nothing in its build read the variable {}.", name));
  }

  const CMakeConfiguration configuration = read_cmake_configuration(folder);
  const std::string jobs = std::to_string(support::usable_cores().size() + 1);
  support::Command compile{
      {"cmake", "--build", "build", "--config", configuration.name, "--target"},
      {{"CMAKE_BUILD_PARALLEL_LEVEL", support::variable_or("CMAKE_BUILD_PARALLEL_LEVEL", jobs)}},
      folder};
  for (const std::string& target : recipe.targets) {
    built.programs.push_back(file_of_target(target, configuration.executables, checkout));
    compile.arguments.push_back(target);
  }
  run_step(compile, checkout, environment);
  return built;
}

}  // namespace

Built build(const Recipe& recipe, const Checkout& checkout, Environment environment) {
  wrap_compilers(checkout.folder(), environment, /*is_for_cmake=*/recipe.build.empty());
  // The build's temporary files are removed with the checkout. Bazel reads TEST_TMPDIR.
  fs::create_directory(checkout.folder() / "tmp");
  environment["TMPDIR"] = environment["TEST_TMPDIR"] = checkout.folder() / "tmp";
  if (recipe.build.empty()) return build_with_cmake(recipe, checkout, environment);

  run_step({{"bash", "-c", recipe.build}, {}, checkout.source()}, checkout, environment);
  return {mapped(recipe.executables, [&](const std::string& path) {
    if (fs::is_regular_file(checkout.source() / path)) return checkout.source() / path;
    throw BuildFailed(
        fmt::format("the build of {} made no '{}'; --executable is from the root of the tree",
                    checkout.label(), path));
  })};
}

std::string describe_failed_build(const support::Exit& exit,
                                  const std::vector<std::string>& missing_submodules) {
  std::string error = excerpt_from_first_error(exit.out + exit.err);
  const auto mentions = [&](const std::string& words) { return error.find(words) != error.npos; };
  // A missing header may belong to any submodule. For other errors, suspect only those it names.
  const bool lacks_header = mentions("No such file or directory\n") || mentions("file not found");
  const auto suspects = lacks_header ? missing_submodules : filtered(missing_submodules, mentions);
  if (suspects.empty()) return error;
  return fmt::format(
      "{}\nIf it needs the submodule {}, run 'git submodule update --init --recursive'.", error,
      fmt::join(suspects, " or "));
}

}  // namespace friends4
