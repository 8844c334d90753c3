#include "project.hpp"

#include <fmt/format.h>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/shard.hpp"
#include "git.hpp"
#include "old_releases.hpp"
#include "pattern.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

std::optional<Project> described_in(const fs::path& repository) {
  const fs::path file = repository / support::settings_file_name;
  if (fs::exists(file)) return parse_project_file(support::read_file(file), fs::proximate(file));
  if (fs::exists(repository / old_releases::telltale_file))
    return parse_project_file(old_releases::project_file, "");
  return std::nullopt;
}

// The current one. With nothing to go on there, the one that this program was built in will do.
fs::path choose_repository(bool has_target) {
  const std::optional<fs::path> current = repository_of(".");
  if (current && (has_target || described_in(*current))) return *current;
  if (has_target) throw std::runtime_error("--target needs a git repository; run it inside one");
  if (const auto own =
          support::folder_above_with(support::program_folder(), support::settings_file_name))
    return *own;
  throw std::runtime_error(
      "a git revision needs --target, or a friends4.json at the root of its repository");
}

}  // namespace

Threshold parse_threshold(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  const char* const number = text.c_str() + sign + 1;
  char* end = nullptr;
  const double percent = std::strtod(number, &end);
  if (sign == std::string::npos || end == number || *end != 0)
    throw std::invalid_argument("--threshold-for takes PATTERN=PERCENT, such as ^io/=10, not " +
                                text);
  return {text.substr(0, sign), percent};
}

void require_valid(const Project& project) {
  for (const std::string& variable : project.variables) {
    if (variable.find('=') == std::string::npos || variable.starts_with('='))
      throw std::invalid_argument("--env takes NAME=VALUE, not " + variable);
  }
  std::vector<Threshold> all = project.thresholds;
  all.push_back({project.filter, project.threshold_percent.value_or(0)});
  for (const Threshold& each : all) {
    const Pattern compiles(each.pattern);
    if (each.percent >= 0 && each.percent <= highest_threshold) continue;
    throw std::invalid_argument(fmt::format("a threshold is from 0 to {} percent, not {}",
                                            highest_threshold, each.percent));
  }
  if (!project.shard.empty()) support::parse_shard(project.shard);
  if (project.benchmarks_from.size() == 1)
    throw std::invalid_argument("--benchmarks-from takes a revision and then at least one path");
  if (!project.benchmarks_from.empty() && project.repository.empty())
    throw std::invalid_argument("--benchmarks-from is for sides that are revisions");
}

Project open_project(Project flags) {
  flags.repository = choose_repository(!flags.target.empty());
  const Project file = described_in(flags.repository).value_or(Project());
  for (const auto text :
       {&Project::target, &Project::working_directory, &Project::filter, &Project::shard}) {
    if ((flags.*text).empty()) flags.*text = file.*text;
  }
  for (const auto list :
       {&Project::arguments, &Project::variables, &Project::benchmarks_from, &Project::metrics}) {
    if ((flags.*list).empty()) flags.*list = file.*list;
  }
  if (flags.layouts == 0) flags.layouts = file.layouts != 0 ? file.layouts : usual_layouts;
  if (!flags.checksum) flags.checksum = file.checksum;
  if (!flags.threshold_percent) flags.threshold_percent = file.threshold_percent;
  // These add up, in the order that lets a flag win.
  flags.thresholds.insert(flags.thresholds.end(), file.thresholds.begin(), file.thresholds.end());
  flags.cmake_arguments.insert(flags.cmake_arguments.begin(), file.cmake_arguments.begin(),
                               file.cmake_arguments.end());
  if (flags.target.empty())
    throw std::runtime_error("friends4.json names no \"target\"; add one, or pass --target");
  return flags;
}

}  // namespace friends4::bench
