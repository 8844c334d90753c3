#include "inputs_by_target.hpp"

#include <algorithm>
#include <set>

#include "core/support/mapped.hpp"

namespace friends4::fuzz {
namespace {

// Returns false for hidden and half-written files, reports, and findings of `fuzz --solution`.
bool may_be_input(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_report = name.ends_with(".txt") && exists(fs::path(path).replace_extension());
  // AFL++ keeps files of statistics beside its folder queue/, and a README.txt among its crashes.
  const bool is_afl_metadata =
      name == "README.txt" || (is_directory(path.parent_path() / "queue") && !is_directory(path));
  return !name.starts_with('.') && !name.starts_with("solution-") && !name.ends_with(".partial") &&
         !is_report && !is_afl_metadata;
}

// Returns the targets that should get `path`: the one it is named after, or else `folder_owners`.
// For example, solve owns the folders solve and cifuzz-corpus-fuzz-solve, and the file solve-leak.
Strings owners_of(const fs::path& path, const Strings& targets, const Strings& folder_owners) {
  const std::string name = path.filename();
  for (const std::string& target : targets) {
    const bool fits_folder = name == target || name.ends_with("fuzz-" + target);
    if (is_directory(path) ? fits_folder : name.starts_with(target + '-')) return {target};
  }
  return folder_owners;
}

// Adds the files at or under `path` to the inputs of their owners. Returns whether it found any.
bool add_inputs(const fs::path& path, const Strings& targets, const Strings& folder_owners,
                FilesByTarget& inputs) {
  const Strings owners = owners_of(path, targets, folder_owners);
  if (is_directory(path)) {
    bool has_input = false;
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(path), {}))
      has_input |= may_be_input(entry) && add_inputs(entry, targets, owners, inputs);
    return has_input;
  }
  if (path.extension() == ".zip" || path.extension() == ".tar")
    throw std::invalid_argument(path.string() + " is an archive; unpack it, and name the folder");
  for (const std::string& owner : owners) inputs[owner].push_back(path);
  return true;
}

}  // namespace

bool assign_inputs_to_targets(const fs::path& path, std::span<const Fuzzer> fuzzers,
                              FilesByTarget& inputs) {
  const fs::path folder = canonical(is_directory(path) ? path : absolute(path).parent_path());
  Strings targets = mapped(fuzzers, &Fuzzer::name);
  // The longest name is tried first, since one name may start with another.
  std::ranges::stable_sort(targets, std::greater(), &std::string::size);
  return add_inputs(path, targets, owners_of(folder, targets, /*folder_owners=*/targets), inputs);
}

}  // namespace friends4::fuzz
