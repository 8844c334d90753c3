#include "sorting.hpp"

#include <algorithm>

#include "core/support/mapped.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

bool is_no_input(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_report = name.ends_with(".txt") && fs::exists(fs::path(path).replace_extension());
  // Each instance of AFL++ keeps its statistics beside its queue, and a note among its crashes.
  const bool is_afls_own =
      name == "README.txt" ||
      (fs::is_directory(path.parent_path() / "queue") && !fs::is_directory(path));
  return name.starts_with('.') || name.starts_with("solution-") || is_report || is_afls_own ||
         name.ends_with(".partial");
}

// Such as "solve", "fuzz-solve" or "cifuzz-corpus-fuzz-solve", or the reproducer "solve-leak".
bool names_target(const fs::path& path, const std::string& target) {
  const std::string name = path.filename();
  if (!fs::is_directory(path)) return name.starts_with(target + '-');
  return name == target || name.ends_with("fuzz-" + target);
}

/// The target that `path` names, or else all of `so_far`.
Names owners_of(const fs::path& path, const Names& targets, const Names& so_far) {
  const auto named = std::ranges::find_if(targets, std::bind_front(names_target, path));
  return named != targets.end() ? Names{*named} : so_far;
}

bool add_inputs(const fs::path& path, const Names& targets, Names owners, FilesByTarget& inputs) {
  owners = owners_of(path, targets, owners);
  if (fs::is_directory(path)) {
    Files entries(fs::directory_iterator(path), {});
    std::ranges::sort(entries);
    bool any = false;
    for (const fs::path& entry : entries)
      any |= !is_no_input(entry) && add_inputs(entry, targets, owners, inputs);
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
  const fs::path folder =
      fs::canonical(fs::is_directory(path) ? path : fs::absolute(path).parent_path());
  Names targets = mapped(fuzzers, &Fuzzer::name);
  // The longest first, since one name may start with another.
  std::ranges::stable_sort(targets, std::greater(), &std::string::size);
  return add_inputs(path, targets, owners_of(folder, targets, targets), inputs);
}

}  // namespace friends4::fuzz
