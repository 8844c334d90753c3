#include "stored_inputs.hpp"

#include <algorithm>

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

bool is_no_input(const fs::path& path) {
  const std::string name = path.filename();
  const bool is_report = name.ends_with(".txt") && fs::exists(fs::path(path).replace_extension());
  // Each instance of AFL++ keeps its statistics beside its queue, and a note among its crashes.
  const bool is_afls_own =
      name == "README.txt" ||
      (fs::is_directory(path.parent_path() / "queue") && !fs::is_directory(path));
  return name.starts_with('.') || name.starts_with("solution-") || is_report || is_afls_own;
}

// Such as "solve", "fuzz-solve" or "cifuzz-corpus-fuzz-solve", or the reproducer "solve-leak".
bool names_fuzzer(const fs::path& path, const Fuzzer& fuzzer) {
  const std::string name = path.filename();
  if (!fs::is_directory(path)) return name.starts_with(fuzzer.name + '-');
  return name == fuzzer.name || name.ends_with("fuzz-" + fuzzer.name);
}

struct Sorter {
  std::span<const Fuzzer> fuzzers;
  std::vector<std::vector<fs::path>> inputs{fuzzers.size()};

  // Null if neither the path nor a folder above it has named one.
  const Fuzzer* owner_of(const fs::path& path, const Fuzzer* so_far) const {
    const auto named = std::ranges::find_if(fuzzers, std::bind_front(names_fuzzer, path));
    return named != fuzzers.end() ? &*named : so_far;
  }

  void add(const fs::path& path, const Fuzzer* owner) {
    owner = owner_of(path, owner);
    if (fs::is_directory(path)) {
      std::vector<fs::path> entries(fs::directory_iterator(path), {});
      std::ranges::sort(entries);
      for (const fs::path& entry : entries) {
        if (!is_no_input(entry)) add(entry, owner);
      }
      return;
    }
    if (path.extension() == ".zip" || path.extension() == ".tar")
      throw std::invalid_argument(path.string() + " is an archive; unpack it, and name the folder");
    for (std::size_t index = 0; index < fuzzers.size(); ++index) {
      if (owner == nullptr || owner == &fuzzers[index]) inputs[index].push_back(path);
    }
  }
};

}  // namespace

std::vector<std::vector<fs::path>> sort_stored_inputs(const fs::path& path,
                                                      std::span<const Fuzzer> fuzzers) {
  Sorter sorter{fuzzers};
  const fs::path folder =
      fs::canonical(fs::is_directory(path) ? path : fs::absolute(path).parent_path());
  sorter.add(path, sorter.owner_of(folder, nullptr));
  return sorter.inputs;
}

}  // namespace friends4::fuzz
