#include "sorting.hpp"

#include <algorithm>
#include <set>

#include "core/support/mapped.hpp"

namespace friends4::fuzz {
namespace {

bool may_be_input(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_report = name.ends_with(".txt") && exists(fs::path(path).replace_extension());
  // Each instance of AFL++ keeps its statistics beside its queue, and a note among its crashes.
  const bool is_afls_own =
      name == "README.txt" || (is_directory(path.parent_path() / "queue") && !is_directory(path));
  return !name.starts_with('.') && !name.starts_with("solution-") && !name.ends_with(".partial") &&
         !is_report && !is_afls_own;
}

// Returns the target that `path` names, or else `inherited`. The target solve is named by the
// folders solve, fuzz-solve and cifuzz-corpus-fuzz-solve, and by files such as solve-leak.
Strings owners_of(const fs::path& path, const Strings& targets, const Strings& inherited) {
  const std::string name = path.filename();
  for (const std::string& target : targets) {
    const bool fits_folder = name == target || name.ends_with("fuzz-" + target);
    if (is_directory(path) ? fits_folder : name.starts_with(target + '-')) return {target};
  }
  return inherited;
}

bool add_inputs(const fs::path& path, const Strings& targets, Strings owners,
                FilesByTarget& inputs) {
  owners = owners_of(path, targets, owners);
  if (is_directory(path)) {
    bool any = false;
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(path), {}))
      any |= may_be_input(entry) && add_inputs(entry, targets, owners, inputs);
    return any;
  }
  if (path.extension() == ".zip" || path.extension() == ".tar")
    throw std::invalid_argument(path.string() + " is an archive; unpack it, and name the folder");
  for (const std::string& owner : owners) inputs[owner].push_back(path);
  return true;
}

}  // namespace

bool sort_stored_inputs(const fs::path& path, std::span<const Fuzzer> fuzzers,
                        FilesByTarget& inputs) {
  const fs::path folder = canonical(is_directory(path) ? path : absolute(path).parent_path());
  Strings targets = mapped(fuzzers, &Fuzzer::name);
  // The longest name is tried first, since one name may start with another.
  std::ranges::stable_sort(targets, std::greater(), &std::string::size);
  return add_inputs(path, targets, owners_of(folder, targets, targets), inputs);
}

}  // namespace friends4::fuzz
