#include "layouts.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

support::Command with_more(support::Command link, const Arguments& more) {
  link.arguments.insert(link.arguments.end(), more.begin(), more.end());
  return link;
}

bool have_the_same_code(const fs::path& one, const fs::path& other) {
  const support::ScratchFolder scratch;
  const auto copies_code = [&](const fs::path& file, const char* name) {
    return support::run(
               {{"objcopy", "-Obinary", "-j.text", "-j.rodata", "-j.data", file, scratch / name}})
        .succeeded();
  };
  return copies_code(one, "one") && copies_code(other, "other") &&
         support::run({{"cmp", "--quiet", scratch / "one", scratch / "other"}}).succeeded();
}

// The folder, the output, and then the words of the command.
Arguments note_in(const fs::path& file) {
  const support::ScratchFolder scratch;
  support::run({{"objcopy", "--only-section=.friends4.link", "--dump-section",
                 ".friends4.link=" + (scratch / "link").string(), file, scratch / "copy"}});
  std::ifstream note(scratch / "link");
  Arguments words;
  for (std::string word; std::getline(note, word, '\0');) words.push_back(word);
  return words;
}

// The command that linked a file, less its -o. Nothing if it now gives other code, as when the
// build has since replaced one of its inputs.
std::optional<support::Command> link_of(const fs::path& file) {
  const Arguments note = note_in(file);
  if (note.size() < 3) return std::nullopt;
  std::string folder = note[0];
  const std::string& output = note[1];
  // Bazel links in a sandbox that is gone. The same paths hold from above the real output.
  const std::string real = fs::canonical(file);
  if (real.ends_with("/" + output) && !fs::exists(fs::path(folder) / output))
    folder = real.substr(0, real.size() - output.size());
  if (!fs::is_directory(folder)) return std::nullopt;
  support::Command link{.arguments = {}, .directory = folder};
  for (std::size_t at = 2; at < note.size(); ++at) {
    if (note[at] == "-o") {
      ++at;
    } else if (note[at] != "-o" + output) {
      link.arguments.push_back(note[at]);
    }
  }
  const support::ScratchFolder scratch;
  const bool repeats = support::run(with_more(link, {"-o", scratch / "again"})).succeeded() &&
                       have_the_same_code(file, scratch / "again");
  return repeats ? std::optional(link) : std::nullopt;
}

// A shared Google Benchmark gets its agent when it is run. Without either, each sample is a
// process.
void link_agent_into(const fs::path& program, support::Command& link) {
  if (support::run({{"nm", "--dynamic", "--undefined-only", program}})
          .out.find("_ZN9benchmark5State") != std::string::npos)
    return;
  const fs::path archive = support::library_file("libfriends4-linked-agent.a");
  Arguments agent{"-Wl,--whole-archive", archive, "-Wl,--no-whole-archive", "-pthread", "-ldl"};
  std::istringstream symbols(support::output_of({{"nm", "--defined-only", archive}}));
  constexpr std::string_view hook = "__wrap_";
  for (std::string word; symbols >> word;) {
    if (word.starts_with(hook)) agent.push_back("-Wl,--wrap=" + word.substr(hook.size()));
  }
  const std::string trial = program.string() + ".with-agent";
  if (!support::run(with_more(with_more(link, agent), {"-o", trial})).succeeded()) return;
  fs::rename(trial, program);
  link = with_more(link, agent);
}

// lld makes every path in its copy relative, also those that the program will search when it runs.
void restore_run_paths(const fs::path& arguments) {
  std::istringstream lines(support::read_file(arguments));
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    if (!line.starts_with("-rpath ") && !line.starts_with("--rpath ")) continue;
    const std::size_t path = line.find_first_not_of('"', line.find(' ') + 1);
    if (path != std::string::npos && line[path] != '/' && line[path] != '$') line.insert(path, "/");
  }
  support::write_file(arguments, text);
}

// lld packs the inputs and its arguments, so that a layout needs no compiler, even where one
// command has compiled and linked. With link-time optimisation each layout would be a whole build,
// and lld drops GCC's objects in silence.
bool keep_inputs(const support::Command& link, const fs::path& folder) {
  const auto asks_for_lto = [](const std::string& word) { return word.starts_with("-flto"); };
  if (std::ranges::any_of(link.arguments, asks_for_lto)) return false;
  fs::create_directories(folder);
  support::Command pack = with_more(link, {"-fuse-ld=lld", "-o", folder / "linked"});
  pack.environment["LLD_REPRODUCE"] = folder / "inputs.tar";
  if (!support::run(pack).succeeded() || !fs::exists(folder / "inputs.tar")) return false;
  support::output_of({{"tar", "-xf", "inputs.tar", "--strip-components=1"}, {}, folder});
  for (const char* name : {"inputs.tar", "linked"}) fs::remove(folder / name);
  restore_run_paths(folder / "response.txt");
  return !support::run({{"grep", "-rq", "__gnu_lto_slim", folder}}).succeeded();
}

}  // namespace

std::optional<fs::path> folder_where_linked(const fs::path& file) {
  if (!support::run({{"grep", "-qF", ".friends4.link", file}}).succeeded()) return std::nullopt;
  const Arguments note = note_in(file);
  return note.empty() ? std::nullopt : std::optional(note.front());
}

Layouts::Layouts(const fs::path& checkout, const std::vector<fs::path>& programs,
                 const std::vector<fs::path>& libraries) {
  std::map<fs::path, support::Command> links;
  for (const fs::path& program : programs) {
    const fs::path real = fs::canonical(program);
    if (auto link = link_of(real)) link_agent_into(real, links[real] = *link);
  }
  if (links.size() < programs.size()) return;
  const Arguments& first = links[fs::canonical(programs.front())].arguments;
  linker_ = first.at(first.front().ends_with("ccache") ? 1 : 0);
  if (!support::find_program({"ld.lld"})) return;
  for (const fs::path& library : libraries) {
    if (auto link = link_of(library)) links[library] = *link;
  }
  for (const auto& [file, link] : links) {
    files_.push_back(
        {file, checkout / "links" / std::to_string(files_.size()), FunctionOrder(file)});
    if (!keep_inputs(link, files_.back().inputs)) {
      files_.clear();
      return;
    }
    const File& added = files_.back();
    fs::create_hard_link(file, added.linked(0));
    support::write_file(added.inputs / "fillers.s", added.order.fillers());
    support::output_of({{"as", "fillers.s", "-o", "fillers.o"}, {}, added.inputs});
  }
}

void Layouts::start(std::size_t seed) {
  if (std::exchange(wanted_seed_, seed) == seed) return;
  for (File& file : files_) {
    file.link = nullptr;
    if (fs::exists(file.linked(seed))) continue;
    support::write_file(file.inputs / "order", file.order.symbols(seed));
    // Sections with no known symbol are shuffled too. CMake asks for a dependency file, in a folder
    // that lld has not packed.
    file.link = std::make_unique<support::Process>(support::Command{
        {"ld.lld", "@response.txt", "fillers.o", "--symbol-ordering-file=order",
         "--no-warn-symbol-ordering", "--dependency-file=/dev/null", "--strip-all", "--threads=1",
         "--shuffle-sections=.text*=" + std::to_string(seed), "-o", file.linked(seed)},
        {},
        file.inputs});
  }
}

void Layouts::finish() {
  // A search compares one revision many times, in the same layouts.
  constexpr std::uintmax_t most_bytes_kept = 32 << 20;
  if (std::exchange(seed_, wanted_seed_) == wanted_seed_) return;
  for (File& file : files_) {
    const std::unique_ptr<support::Process> link = std::move(file.link);
    const support::Exit exit = link ? link->finish(support::tool_timeout) : support::Exit();
    if (!exit.succeeded())
      throw std::runtime_error("cannot link " + file.path.filename().string() + ":\n" + exit.err);
    fs::remove(file.path);
    fs::create_hard_link(file.linked(seed_), file.path);
    if (link && (linked_bytes_ += fs::file_size(file.path)) > most_bytes_kept)
      fs::remove(file.linked(seed_));
  }
}

}  // namespace friends4::bench
