#include "corpus.hpp"

#include <algorithm>
#include <random>

#include "core/support/mapped.hpp"

namespace friends4::fuzz {
namespace {

// Returns the -max_len that the user or the target has set. Otherwise the limit grows to fit the
// seeds, but only to 8 times their median, so that one huge seed cannot slow the whole search.
std::size_t choose_max_length(const Fuzzer& fuzzer) {
  auto sizes = mapped(files_in(fuzzer.seeds), [](const fs::path& file) { return file_size(file); });
  std::ranges::sort(sizes);
  std::size_t limit = fuzzer.default_max_length;
  if (!sizes.empty()) limit = std::max(limit, std::min(sizes.back(), 8 * sizes[sizes.size() / 2]));
  for (const std::string& flag : fuzzer.command({}).arguments) {
    std::size_t given = 0;
    if (std::sscanf(flag.c_str(), "-max_len=%zu", &given) == 1 && given > 0) limit = given;
  }
  return limit;
}

}  // namespace

WorkingCorpus::WorkingCorpus(const Fuzzer& fuzzer, bool uses_stored)
    : stored_folder_(uses_stored ? fuzzer.corpus : ""),
      max_length_(choose_max_length(fuzzer)),
      has_generated_seeds_(fuzzer.has_generated_seeds) {
  for (const char* name : {"corpus", "seeds", "lasting"}) fs::create_directory(scratch_ / name);
  // libFuzzer deletes an input from corpus/ once it has a shorter one, and a parallel job gives up
  // if all its inputs are gone. So lasting/ holds one input that is never deleted.
  support::write_file(scratch_ / "lasting/line end", "\n");
  const auto read_and_note_problems = [&](const fs::path& file) {
    std::optional<std::string> input = read_if_there(file);
    const bool is_damaged = input && !fuzzer.format.is_valid(*input);
    if (is_damaged) damaged.push_back(file);
    if (input && !is_damaged && input->size() > max_length_) too_long.push_back(file);
    return is_damaged ? std::nullopt : input;
  };
  for (const fs::path& file : files_in(stored_folder_)) {
    const std::optional<std::string> input = read_and_note_problems(file);
    if (!input || input->size() > max_length_) continue;
    stored_names_.insert(file.filename());
    support::write_file(scratch_ / "corpus" / file.filename(), *input);
  }
  if (!uses_stored && !fuzzer.has_generated_seeds) return;
  for (int number = 0; const fs::path& file : files_in(fuzzer.seeds)) {
    if (const std::optional<std::string> input = read_and_note_problems(file))
      support::write_file(scratch_ / "seeds" / std::to_string(number++),
                          input->substr(0, max_length_));
  }
}

Strings WorkingCorpus::arguments() const {
  return {"-max_len=" + std::to_string(max_length_), scratch_ / "corpus", scratch_ / "seeds",
          scratch_ / "lasting"};
}

long WorkingCorpus::size() const {
  return std::ssize(files_in(Files{scratch_ / "corpus", scratch_ / "seeds"}));
}

void WorkingCorpus::set_aside(const std::string& input) {
  for (const fs::path& file : files_in(scratch_.path())) {
    if (fs::file_size(file) != input.size() || support::read_file(file) != input) continue;
    stored_names_.erase(file.filename());
    fs::remove(file);
  }
  if (input == "\n") support::write_file(scratch_ / "lasting/digit", "0");  // So it is never empty.
}

void WorkingCorpus::thin_out() {
  Files files = has_generated_seeds_ ? files_in(scratch_ / "seeds") : Files();
  was_thinned_ = true;
  for (const fs::path& name : stored_names_) files.push_back(scratch_ / "corpus" / name);
  std::ranges::shuffle(files, std::mt19937(std::random_device()()));
  for (const fs::path& file : std::span(files).subspan(files.size() / 8)) {
    stored_names_.erase(file.filename());
    fs::remove(file);
  }
}

void WorkingCorpus::save() {
  if (stored_folder_.empty()) return;
  fs::create_directories(stored_folder_);
  std::set<fs::path> current_names;
  for (const fs::path& file : files_in(scratch_ / "corpus")) {
    current_names.insert(file.filename());
    if (stored_names_.contains(file.filename())) continue;
    if (const auto input = read_if_there(file))
      support::write_file(stored_folder_ / file.filename(), *input);
  }
  for (const fs::path& name : stored_names_) {
    if (!current_names.contains(name)) fs::remove(stored_folder_ / name);
  }
  stored_names_ = current_names;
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

std::string max_len_flag_for(const Files& inputs) {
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
