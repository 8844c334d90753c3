#include "workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/support/mapped.hpp"
#include "core/support/report/table.hpp"
#include "oss_fuzz.hpp"

namespace friends4::fuzz {

std::vector<Fuzzer> Workspace::fuzzers_at(const std::string& revision,
                                          const Strings& wanted) const {
  std::vector<Fuzzer> all = build_fuzzers(*this, revision, wanted);
  for (Fuzzer& each : all) {
    if (each.sources.empty()) each.sources = project.repository;
    each.seeds.insert(each.seeds.end(), settings.seeds.begin(), settings.seeds.end());
    if (!settings.dict.empty()) each.flags.push_back("-dict=" + settings.dict);
    for (const auto* more : {&project.arguments, &flags})
      each.start.arguments.insert(each.start.arguments.end(), more->begin(), more->end());
    for (const auto& [name, value] : project.environment()) each.start.environment[name] = value;
    adapt(each);
    each.corpus = state() / "corpus" / each.name;
  }
  std::ranges::stable_sort(all, std::greater(), &Fuzzer::weight);
  return all;
}

std::vector<Fuzzer> Workspace::fuzzers(const Strings& names) const {
  std::vector<Fuzzer> all = fuzzers_at(".", names);
  for (const std::string& name : names) {
    if (find_fuzzer(all, name) == nullptr)
      throw std::invalid_argument(fmt::format("no fuzz target is called '{}'; the targets are {}",
                                              name,
                                              support::list_in_words(mapped(all, &Fuzzer::name))));
  }
  std::erase_if(all, [&](const Fuzzer& each) {
    return !names.empty() && std::ranges::count(names, each.name) == 0;
  });
  for (const Fuzzer& each : all) each.probe();
  return all;
}

fs::path Workspace::state() const {
  return settings.state.empty() ? project.repository / ".fuzz" : fs::absolute(settings.state);
}

fs::path Workspace::folder(const std::string& name) const {
  // The .gitignore keeps the user's tree clean. If the disk is full, a later write reports that.
  if (fs::create_directories(state())) std::ofstream(state() / ".gitignore") << "*\n";
  fs::create_directories(state() / name);
  return state() / name;
}

const Fuzzer* find_fuzzer(std::span<const Fuzzer> fuzzers, const std::string& name) {
  const auto found = std::ranges::find(fuzzers, name, &Fuzzer::name);
  return found == fuzzers.end() ? nullptr : &*found;
}

}  // namespace friends4::fuzz
