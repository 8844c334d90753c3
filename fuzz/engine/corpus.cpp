#include "corpus.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "core/support/mapped.hpp"

namespace friends4::fuzz {
namespace {

// Long inputs are slow, so neither one large seed nor any file in the corpus may lift the limit.
std::size_t limit_on_length(const Fuzzer& fuzzer) {
  auto sizes = mapped(files_in(fuzzer.seeds), [](const fs::path& file) { return file_size(file); });
  std::ranges::sort(sizes);
  std::size_t limit = fuzzer.usual_length;
  if (!sizes.empty()) limit = std::max(limit, std::min(sizes.back(), 8 * sizes[sizes.size() / 2]));
  for (const std::string& flag : fuzzer.command({}).arguments) {
    std::size_t own = 0;
    if (std::sscanf(flag.c_str(), "-max_len=%zu", &own) == 1 && own > 0) limit = own;
  }
  return limit;
}

}  // namespace

WorkingCorpus::WorkingCorpus(const Fuzzer& fuzzer, bool uses_stored)
    : stored_(uses_stored ? fuzzer.corpus : ""),
      longest_(limit_on_length(fuzzer)),
      has_spare_seeds_(fuzzer.has_generated_seeds) {
  for (const char* name : {"corpus", "seeds", "lasting"}) fs::create_directory(scratch_ / name);
  // A job deletes each input that it has shortened, and another job that finds all its inputs gone
  // gives up. So every job also gets one input that is never deleted.
  support::write_file(scratch_ / "lasting/line end", "\n");
  std::size_t seeds = 0;
  const auto take = [&](const fs::path& file, bool is_seed) {
    const std::optional<std::string> input = read_if_there(file);
    if (!input) return;
    if (!fuzzer.format.is_valid(*input)) return damaged.push_back(file);
    if (input->size() > longest_) too_long.push_back(file);
    const std::string start = input->substr(0, longest_);
    if (is_seed) return support::write_file(scratch_ / "seeds" / std::to_string(seeds++), start);
    if (input->size() > longest_) return;
    saved_.insert(file.filename());
    support::write_file(scratch_ / "corpus" / file.filename(), *input);
  };
  for (const fs::path& file : files_in(stored_)) take(file, /*is_seed=*/false);
  if (!uses_stored && !fuzzer.has_generated_seeds) return;
  for (const fs::path& file : files_in(fuzzer.seeds)) take(file, /*is_seed=*/true);
}

Strings WorkingCorpus::arguments() const {
  return {"-max_len=" + std::to_string(longest_), scratch_ / "corpus", scratch_ / "seeds",
          scratch_ / "lasting"};
}

std::size_t WorkingCorpus::size() const {
  return files_in(scratch_ / "corpus").size() + files_in(scratch_ / "seeds").size();
}

void WorkingCorpus::set_aside(const std::string& input) {
  for (const fs::path& file : files_in(scratch_.path())) {
    if (fs::file_size(file) != input.size() || support::read_file(file) != input) continue;
    saved_.erase(file.filename());
    fs::remove(file);
  }
  if (input == "\n") support::write_file(scratch_ / "lasting/digit", "0");  // One must last.
}

void WorkingCorpus::thin_out() {
  Files files = std::exchange(has_spare_seeds_, false) ? files_in(scratch_ / "seeds") : Files();
  for (const fs::path& name : saved_) files.push_back(scratch_ / "corpus" / name);
  std::ranges::shuffle(files, std::mt19937(std::random_device()()));
  for (const fs::path& file : std::span(files).subspan(files.size() / 8)) {
    saved_.erase(file.filename());
    fs::remove(file);
  }
}

void WorkingCorpus::save() {
  if (stored_.empty()) return;
  fs::create_directories(stored_);
  std::set<fs::path> now;
  for (const fs::path& file : files_in(scratch_ / "corpus")) {
    now.insert(file.filename());
    if (saved_.contains(file.filename())) continue;
    if (const auto input = read_if_there(file))
      support::write_file(stored_ / file.filename(), *input);
  }
  for (const fs::path& name : saved_) {
    if (!now.contains(name)) fs::remove(stored_ / name);
  }
  saved_ = now;
}

Files files_in(const Files& folders) {
  Files files;
  for (const fs::path& folder : folders) {
    if (!is_directory(folder)) continue;
    for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
      const fs::path& path = entry.path();
      if (path.filename().string().starts_with('.') || path.extension() == ".partial") continue;
      if (entry.is_regular_file()) files.push_back(path);
      if (!entry.is_symlink()) std::ranges::copy(files_in(path), back_inserter(files));
    }
  }
  return files;
}

std::string length_flag(const Files& inputs) {
  std::uintmax_t longest = 1;
  for (const fs::path& file : inputs) longest = std::max(longest, file_size(file));
  return "-max_len=" + std::to_string(longest);
}

std::optional<std::string> read_if_there(const fs::path& file) {
  try {
    return support::read_file(file);
  } catch (const std::exception&) {
    if (fs::exists(file)) throw;
    return std::nullopt;
  }
}

}  // namespace friends4::fuzz
