#include "workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/support/mapped.hpp"
#include "core/support/report/table.hpp"
#include "oss_fuzz.hpp"

namespace friends4::fuzz {

std::vector<Fuzzer> Workspace::build_fuzzers_at(const std::string& revision,
                                                const Strings& wanted) const {
  std::vector<Fuzzer> all = find_or_build_fuzzers(*this, revision, wanted);
  for (Fuzzer& each : all) {
    if (each.source_root.empty()) each.source_root = project.repository;
    each.seeds.insert(each.seeds.end(), settings.seeds.begin(), settings.seeds.end());
    if (!settings.dict.empty()) each.flags.push_back("-dict=" + settings.dict);
    support::Command& command = each.base_command;
    std::ranges::copy(project.arguments, back_inserter(command.arguments));
    std::ranges::copy(libfuzzer_flags, back_inserter(command.arguments));
    for (const auto& [name, value] : project.environment()) command.environment[name] = value;
    adapt(each);
    each.corpus = state_folder() / "corpus" / each.name;
  }
  std::ranges::stable_sort(all, std::greater(), &Fuzzer::weight);
  return all;
}

std::vector<Fuzzer> Workspace::build_fuzzers(const Strings& names) const {
  std::vector<Fuzzer> all = build_fuzzers_at(/*revision=*/".", names);
  for (const std::string& name : names) {
    if (find_fuzzer(all, name) == nullptr)
      throw std::invalid_argument(fmt::format("no fuzz target is called '{}'; the targets are {}",
                                              name,
                                              support::list_in_words(mapped(all, &Fuzzer::name))));
  }
  const auto is_named = [&](const Fuzzer& one) { return std::ranges::count(names, one.name) > 0; };
  if (!names.empty()) all = filtered(all, is_named);
  for (const Fuzzer& each : all) each.require_it_starts();
  return all;
}

fs::path Workspace::state_folder() const {
  return settings.state.empty() ? project.repository / ".fuzz" : fs::absolute(settings.state);
}

fs::path Workspace::make_folder(const std::string& within_state) const {
  // The .gitignore keeps the user's tree clean. If the disk is full, a later write reports that.
  if (fs::create_directories(state_folder())) std::ofstream(state_folder() / ".gitignore") << "*\n";
  fs::create_directories(state_folder() / within_state);
  return state_folder() / within_state;
}

const Fuzzer* find_fuzzer(std::span<const Fuzzer> fuzzers, const std::string& name) {
  const auto found = std::ranges::find(fuzzers, name, &Fuzzer::name);
  return found == fuzzers.end() ? nullptr : &*found;
}

}  // namespace friends4::fuzz
