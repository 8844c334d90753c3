#include "cases.hpp"

#include <algorithm>
#include <sstream>

#include "bench/report/figures.hpp"
#include "core/project/pattern.hpp"

namespace friends4::bench {
namespace {

std::string_view template_arguments(std::string_view name) {
  const std::size_t opening = name.find('<');
  int depth = 0;
  for (std::size_t at = opening; at < name.size(); ++at) {
    depth += name[at] == '<' ? 1 : name[at] == '>' ? -1 : 0;
    if (depth == 0) return name.substr(opening + 1, at - opening - 1);
  }
  return {};
}

std::string_view contender_in(const std::string& name, const std::string& pattern) {
  // Here a '-' at the start is only a hyphen.
  if (pattern.starts_with('-')) return Pattern("[-]" + pattern.substr(1)).part_of(name);
  if (!pattern.empty()) return Pattern(pattern).part_of(name);
  const std::string_view arguments = template_arguments(name);
  return arguments.empty() ? std::string_view(name).substr(0, name.find('/')) : arguments;
}

// Also without what only joined it to the rest: "BM_flat_find" less "flat" is "BM_find".
std::string without_part(const std::string& name, std::string_view part) {
  constexpr const char* joints = "_-:, ";
  const auto start = static_cast<std::size_t>(part.data() - name.data());
  std::string before = name.substr(0, start);
  std::string after = name.substr(start + part.size());
  if (before.ends_with('<') && after.starts_with('>'))
    return before.substr(0, start - 1) + after.substr(1);
  const std::size_t joint_after = std::min(after.find_first_not_of(joints), after.size());
  if (joint_after > 0) return before + after.substr(joint_after);
  return before.erase(before.find_last_not_of(joints) + 1) + after;
}

std::vector<std::string> parts_of_case(const std::string& name) {
  std::vector<std::string> parts;
  std::istringstream text(name);
  for (std::string part; std::getline(text, part, '/');) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts.empty() ? std::vector<std::string>{"all"} : parts;
}

void enter(Case& of, Contender contender) {
  const std::string name = contender.name;
  for (int number = 2; std::ranges::count(of.contenders, contender.name, &Contender::name) > 0;
       ++number)
    contender.name = fmt::format("{} #{}", name, number);
  of.contenders.push_back(std::move(contender));
}

bool lacks_rivals(const Case& of) {
  return std::ranges::count_if(of.contenders, &Contender::is_running) < 2;
}

// As "find/4096" does, where one of the contenders of "find/64" stops short of it.
bool continues(const Case& lonely, const Case& contested) {
  const auto stem = [](const Case& each) {
    return name_without(each.parts, each.parts.size() - 1);
  };
  return !lacks_rivals(contested) && stem(lonely) == stem(contested) &&
         std::isdigit(static_cast<unsigned char>(lonely.parts.back().front())) != 0 &&
         std::ranges::count(contested.contenders, lonely.contenders.front().name,
                            &Contender::name) > 0;
}

std::string example_of(const Case& of) {
  const Contender& first = of.contenders.front();
  return fmt::format("'{}' is read as the contender '{}' in the case '{}'", first.benchmark,
                     first.name, of.name());
}

std::string account_of(const std::vector<Case>& cases, std::vector<std::string> left_out) {
  std::vector<std::string> contenders;
  for (const Case& of : cases) {
    for (const Contender& each : of.contenders) {
      if (std::ranges::count(contenders, each.name) == 0) contenders.push_back(each.name);
      std::erase(left_out, each.benchmark);
    }
  }
  std::string ranked = fmt::format("Ranking {} in {}.", briefly(contenders, "contender"),
                                   counted(cases.size(), "case"));
  if (left_out.empty()) return ranked;
  return fmt::format("{} Left out, with no rival: {}.", ranked, briefly(left_out, "benchmark"));
}

}  // namespace

std::optional<NameParts> read_name(const std::string& name, const std::string& pattern) {
  const std::string_view contender = contender_in(name, pattern);
  if (contender.empty()) return std::nullopt;
  const std::string rest = without_settings(without_part(name, contender), /*keep_threads=*/true);
  return NameParts{std::string(contender), parts_of_case(rest)};
}

FoundCases find_cases(const Sides& sides, const std::vector<std::string>& labels,
                      const std::vector<std::string>& benchmarks, const std::string& pattern) {
  const bool reads_names = sides.size() == 1 || !pattern.empty();
  std::vector<Case> cases;
  for (const std::string& benchmark : benchmarks) {
    const std::optional<NameParts> read = reads_names ? read_name(unnumbered(benchmark), pattern)
                                                      : NameParts{"", parts_of_case(benchmark)};
    if (!read) continue;
    auto of = std::ranges::find(cases, read->parts, &Case::parts);
    if (of == cases.end()) of = cases.insert(of, {read->parts});
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const std::string both = reads_names ? read->contender + " in " + labels[side] : labels[side];
      enter(*of, {.name = sides.size() == 1 ? read->contender : both,
                  .benchmark = benchmark,
                  .side = side});
      if (!sides[side]->has(benchmark))
        of->contenders.back().drop(Status::absent, "lacks the benchmark");
    }
  }
  if (cases.empty())
    throw std::invalid_argument(
        fmt::format("--contender '{}' matches no name, such as '{}'", pattern, benchmarks.front()));
  const std::string first_example = example_of(cases.front());
  std::erase_if(cases, [&, all = cases](const Case& each) {
    return lacks_rivals(each) &&
           (sides.size() > 1 || std::ranges::none_of(all, std::bind_front(continues, each)));
  });
  if (cases.empty() && !reads_names)
    throw std::invalid_argument("the sides share no benchmark, so there is nothing to rank");
  if (cases.empty())
    throw std::invalid_argument(
        "no case has two contenders: " + first_example +
        ". Say with --contender REGEX which part of a name is the "
        "contender, such as '/([^/]*)' for the second, or name several sides");
  const std::string reading = reads_names
                                  ? example_of(cases.front()) + "; use --contender to change that. "
                                  : "Each side is a contender, and each benchmark a case. ";
  return {cases, reading + account_of(cases, benchmarks)};
}

}  // namespace friends4::bench
