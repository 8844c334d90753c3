#include "builds.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace friends4::fuzz {
namespace {

std::string family_of(const std::string& build) { return build.substr(0, build.find('@')); }

// Returns the builds, grouped by representation. libFuzzer passes a target no options, so the
// names of --using come in a variable.
const std::vector<std::vector<Representation>>& solvers() {
  static const auto groups = [] {
    const char* const names = std::getenv("FRIENDS4_USING");
    std::istringstream words(names != nullptr ? names : "");
    std::vector<std::vector<Representation>> all;
    for (const Representation& build :
         props::select_builds({std::istream_iterator<std::string>(words), {}})) {
      const std::string family = family_of(build.name);
      if (all.empty() || family_of(all.back()[0].name) != family) all.emplace_back();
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

// Builds are counted from the plainest, so that a number means the same on every CPU that has it.
const Representation& build_numbered(std::size_t number) {
  const std::vector<Representation>& builds = solvers()[number % solvers().size()];
  // Stored inputs count in fives, so the sixth build takes every other turn of the fifth.
  const std::size_t turn = number / solvers().size();
  const std::size_t from_plainest = turn % 10 == 9 ? 5 : turn % 5;
  return builds.rbegin()[static_cast<long>(std::min(from_plainest, builds.size() - 1))];
}

// The input's own build comes first, so that another one's fault does not hide its own. But `auto`
// stays last: its faults are those of the kernels that it calls.
std::vector<Representation> every_build(const Representation& own) {
  std::vector<Representation> all;
  for (const auto& builds : solvers()) all.insert(all.end(), builds.begin(), builds.end());
  std::stable_partition(all.begin(), all.end(), [&](const Representation& each) {
    return each.name == own.name && own.name != "auto";
  });
  return all;
}

// A fault in several builds of one representation is one finding.
void require(const std::optional<props::Violation>& broken) {
  if (!broken) return;
  fail(family_of(broken->subject) + " breaks \"" + broken->law + "\": in " + broken->subject +
       ", expected " + broken->expected.substr(0, 160) + ", got " + broken->got.substr(0, 160) +
       '\n' + broken->details);
}

void describe_on_request(const std::string& inputs) {
  if (std::getenv("FRIENDS4_DESCRIBE") == nullptr) return;
  std::string text = "takes " + inputs + "\nruns";
  for (const std::string& name : props::usable_instruction_sets()) text += " " + name;
  std::puts(text.c_str());
  std::fflush(stdout);
}

}  // namespace friends4::fuzz
