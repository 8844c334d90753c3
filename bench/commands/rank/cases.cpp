#include "cases.hpp"

#include "bench/report/figures.hpp"
#include "core/project/pattern.hpp"
#include "core/support/files.hpp"

namespace friends4::bench {
namespace {

std::string_view template_arguments(std::string_view name) {
  const std::size_t opening = name.find('<');
  int depth = 0;
  for (std::size_t at = opening; at < name.size(); ++at) {
    if (name[at] == '<') ++depth;
    if (name[at] == '>' && --depth == 0) return name.substr(opening + 1, at - opening - 1);
  }
  return {};
}

std::string_view contender_in(const std::string& name, const std::string& pattern) {
  // To `Pattern`, a leading '-' means "exclude". Here it is a literal hyphen, so it is escaped.
  if (pattern.starts_with('-')) return Pattern("[-]" + pattern.substr(1)).first_capture(name);
  if (!pattern.empty()) return Pattern(pattern).first_capture(name);
  const std::string_view arguments = template_arguments(name);
  return arguments.empty() ? std::string_view(name).substr(0, name.find('/')) : arguments;
}

// Removes `part`, a view into `name`, and one separator: "BM_flat_find" less "flat" is "BM_find".
std::string without_part(const std::string& name, std::string_view part) {
  constexpr const char* separators = "_-:, ";
  const auto start = static_cast<std::size_t>(part.data() - name.data());
  std::string before = name.substr(0, start);
  std::string after = name.substr(start + part.size());
  if (before.ends_with('<') && after.starts_with('>'))
    return before.substr(0, start - 1) + after.substr(1);
  const std::size_t separators_after = std::min(after.find_first_not_of(separators), after.size());
  if (separators_after > 0) return before + after.substr(separators_after);
  return before.erase(before.find_last_not_of(separators) + 1) + after;
}

std::vector<std::string> parts_of_case(const std::string& name) {
  std::vector<std::string> parts = support::split(name, '/');
  std::erase(parts, "");
  return parts.empty() ? std::vector<std::string>{"all"} : parts;
}

bool has_contender(const Case& task, const std::string& name) {
  return std::ranges::count(task.contenders, name, &Contender::name) > 0;
}

// Adds a benchmark to a case, as one contender for each side. A repeated name becomes "NAME #2".
void add_contenders(Case& task, const std::string& benchmark, const std::string& part_of_name,
                    const Sides& sides, const std::vector<std::string>& labels) {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    std::string name = part_of_name;
    if (sides.size() > 1) name += (name.empty() ? "" : " in ") + labels[side];
    Contender added{.name = name, .benchmark = benchmark, .side = side};
    for (int number = 2; has_contender(task, added.name); ++number)
      added.name = fmt::format("{} #{}", name, number);
    if (!sides[side]->has(benchmark)) added.drop(Status::absent, "lacks the benchmark");
    task.contenders.push_back(added);
  }
}

// Returns true if a case with one contender is just another size of `other`, where that contender
// has rivals. For example, only one contender runs "find/4096", but several run "find/64".
bool is_further_size(const Case& unrivalled, const Case& other) {
  const auto stem = [](const Case& task) {
    return name_without(task.parts, task.parts.size() - 1);
  };
  const bool ends_in_size = std::isdigit(static_cast<unsigned char>(unrivalled.parts.back()[0]));
  return other.has_rivals() && stem(unrivalled) == stem(other) && ends_in_size &&
         has_contender(other, unrivalled.contenders.front().name);
}

std::string example_reading(const Case& task) {
  const Contender& first = task.contenders.front();
  return fmt::format("'{}' is read as the contender '{}' in the case '{}'", first.benchmark,
                     first.name, task.name());
}

// Says who is ranked and who is not. Pass all benchmarks as `left_out`. Throws for a bad baseline.
std::string describe_contenders(const std::vector<Case>& cases, std::vector<std::string> left_out,
                                const std::string& baseline) {
  std::vector<std::string> contenders;
  for (const Case& task : cases) {
    for (const Contender& each : task.contenders) {
      find_or_add(contenders, each.name);
      std::erase(left_out, each.benchmark);
    }
  }
  if (!baseline.empty() && std::ranges::count(contenders, baseline) == 0)
    throw std::invalid_argument(fmt::format("--baseline: no contender is called '{}'; they are {}",
                                            baseline, support::list_in_words(contenders)));
  std::string ranked = fmt::format("Ranking {} in {}.", short_list(contenders, "contender"),
                                   counted(cases.size(), "case"));
  if (left_out.empty()) return ranked;
  return fmt::format("{} Left out, with no rival: {}.", ranked, short_list(left_out, "benchmark"));
}

}  // namespace

std::optional<NameParts> split_name(const std::string& name, const std::string& pattern) {
  const std::string_view contender = contender_in(name, pattern);
  if (contender.empty()) return std::nullopt;
  const std::string rest = without_settings(without_part(name, contender), /*keep_threads=*/true);
  return NameParts{std::string(contender), parts_of_case(rest)};
}

FoundCases find_cases(const Sides& sides, const InvestigationOptions& options,
                      std::string pattern) {
  Project project = options.project;
  project.shard.clear();  // A ranking shards its cases, and not its benchmarks.
  const std::vector<std::string> benchmarks = select_benchmarks(sides, project);
  if (pattern.empty() && sides.size() == 1) pattern = project.contender;
  const bool splits_names = sides.size() == 1 || !pattern.empty();
  std::vector<Case> all;
  for (const std::string& benchmark : benchmarks) {
    const std::optional<NameParts> split =
        splits_names ? split_name(without_duplicate_number(benchmark), pattern)
                     : NameParts{"", parts_of_case(benchmark)};
    if (!split) continue;
    Case& task = find_or_add(all, {split->parts}, &Case::parts);
    add_contenders(task, benchmark, split->contender, sides, options.sides);
  }
  if (all.empty())
    throw std::invalid_argument(
        fmt::format("--contender '{}' matches no name, such as '{}'", pattern, benchmarks.front()));
  const std::vector<Case> cases = filtered(all, [&](const Case& each) {
    return each.has_rivals() ||
           (sides.size() == 1 && std::ranges::any_of(all, std::bind_front(is_further_size, each)));
  });
  if (cases.empty() && !splits_names)
    throw std::invalid_argument("the sides share no benchmark, so there is nothing to rank");
  if (cases.empty())
    throw std::invalid_argument(
        "no case has two contenders: " + example_reading(all.front()) +
        ". Say with --contender REGEX which part of a name is the "
        "contender, such as '/([^/]*)' for the second, or name several sides");
  const std::string reading =
      splits_names ? example_reading(cases.front()) + "; use --contender to change that. "
                   : "Each side is a contender, and each benchmark a case. ";
  return {cases, reading + describe_contenders(cases, benchmarks, options.settings.baseline)};
}

}  // namespace friends4::bench
