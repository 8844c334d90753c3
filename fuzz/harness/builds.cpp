#include "builds.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace friends4::fuzz {
namespace {

// Returns a build's representation: "simd" for "simd@AVX2".
std::string base_name(const std::string& build) { return build.substr(0, build.find('@')); }

// Returns the builds that --using selects, grouped by representation. libFuzzer passes a target no
// options, so the names come in a variable.
const std::vector<std::vector<Representation>>& grouped_builds() {
  static const auto groups = [] {
    const char* const names = std::getenv("FRIENDS4_USING");
    std::istringstream words(names != nullptr ? names : "");
    const std::vector<std::string> selected(std::istream_iterator<std::string>(words), {});
    std::vector<std::vector<Representation>> all;
    for (const Representation& build : props::select_builds(selected)) {
      if (all.empty() || base_name(all.back()[0].name) != base_name(build.name)) all.emplace_back();
      all.back().push_back(build);
    }
    return all;
  }();
  return groups;
}

}  // namespace

bool is_replay() {
  static const bool is_set = std::getenv("FRIENDS4_EVERY_SOLVER") != nullptr;
  return is_set;
}

const Representation& build_numbered(std::size_t number) {
  // The remainder picks the representation, and the quotient one of its builds.
  const auto& groups = grouped_builds();
  const std::vector<Representation>& builds = groups[number % groups.size()];
  const std::size_t quotient = number / groups.size();
  // Builds are counted from the last, the plainest, which every CPU has. Quotients 0 to 9 pick
  // 0 1 2 3 4 0 1 2 3 5, so that inputs stored when there were only five builds keep their meaning.
  const std::size_t from_plainest = quotient % 10 == 9 ? 5 : quotient % 5;
  return builds[builds.size() - 1 - std::min(from_plainest, builds.size() - 1)];
}

std::vector<Representation> every_build(const Representation& picked) {
  std::vector<Representation> all;
  for (const auto& builds : grouped_builds()) all.insert(all.end(), builds.begin(), builds.end());
  const auto is_picked = [&](const Representation& each) { return each.name == picked.name; };
  // `auto` stays last, so that its fault is blamed on the kernel that it calls.
  if (picked.name != "auto") std::stable_partition(all.begin(), all.end(), is_picked);
  return all;
}

// The build is named only after the colon, so all builds of a representation share one finding.
void fail_if_broken(const std::optional<props::Violation>& broken) {
  if (!broken) return;
  fail(base_name(broken->subject) + " breaks \"" + broken->law + "\": in " + broken->subject +
       ", expected " + broken->expected.substr(0, 160) + ", got " + broken->got.substr(0, 160) +
       '\n' + broken->details);
}

void describe_target_if_asked(const std::string& inputs) {
  if (std::getenv("FRIENDS4_DESCRIBE") == nullptr) return;
  std::string text = "takes " + inputs + "\nruns";
  for (const std::string& name : props::usable_instruction_sets()) text += " " + name;
  std::puts(text.c_str());
  std::fflush(stdout);
}

}  // namespace friends4::fuzz
