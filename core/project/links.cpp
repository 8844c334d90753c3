#include "links.hpp"

#include <algorithm>
#include <mutex>
#include <sstream>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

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

// Without its output. Nothing unless it gives the same again: a build may have replaced an input
// since, for its next program.
std::optional<support::Command> link_of(const fs::path& file) {
  const support::ScratchFolder scratch;
  support::run({{"objcopy", "--dump-section", ".friends4.link=" + (scratch / "link").string(), file,
                 scratch / "copy"}});
  std::ifstream note(scratch / "link");
  std::string folder;
  std::string output;
  if (!std::getline(note, folder, '\0') || !std::getline(note, output, '\0')) return std::nullopt;
  // Bazel links in a sandbox that is gone. The same paths hold from above the real output.
  const std::string real = fs::canonical(file);
  if (real.ends_with("/" + output) && !fs::exists(fs::path(folder) / output))
    folder = real.substr(0, real.size() - output.size());
  if (!fs::is_directory(folder)) return std::nullopt;
  support::Command link{.arguments = {}, .directory = folder};
  for (std::string word; std::getline(note, word, '\0');) {
    if (word == "-o") {
      std::getline(note, word, '\0');
    } else if (word != "-o" + output) {
      link.arguments.push_back(word);
    }
  }
  const bool repeats = support::run(with_more(link, {"-o", scratch / "again"})).succeeded() &&
                       have_the_same_code(file, scratch / "again");
  return repeats ? std::optional(link) : std::nullopt;
}

// A script finds its files by its own path. This one leads each process to its own revision's.
void copy_program(const fs::path& program, const fs::path& to) {
  fs::copy_file(program, to);
  if (support::open_file(program).get() == '#')
    support::write_file(to,
                        "#!/bin/sh\nexec " + support::shell_word(program.string()) + " \"$@\"\n");
}

// All of a revision's libraries lie in one folder, so there each name must be the one that is
// loaded.
void settle_namesakes(const std::vector<fs::path>& programs, const fs::path& kept) {
  std::map<fs::path, fs::path> loaded;
  for (const fs::path& program : programs) {
    for (const fs::path& library : libraries_of({{program}})) {
      if (!fs::exists(kept / library.filename())) continue;
      const fs::path& first = loaded.emplace(library.filename(), library).first->second;
      if (!fs::equivalent(first, library))
        throw std::runtime_error("two programs load different libraries called " +
                                 library.filename().string() + "; measure them in separate runs");
      fs::copy_file(library, kept / library.filename(), fs::copy_options::overwrite_existing);
    }
  }
}

// A shared Google Benchmark gets its agent when it is run. Without either, each sample is a
// process.
void link_agent_into(const fs::path& program, support::Command& link) {
  if (support::run({{"nm", "--dynamic", "--undefined-only", program}})
          .out.find("_ZN9benchmark5State") != std::string::npos)
    return;
  Arguments agent{"-Wl,--whole-archive", linked_agent(), "-Wl,--no-whole-archive", "-pthread",
                  "-ldl"};
  std::istringstream symbols(support::output_of({{"nm", "--defined-only", linked_agent()}}));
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

// The next revision's build will replace the inputs, so lld packs a copy of them and its arguments.
// With link-time optimisation each layout would be a whole build, and lld drops GCC's objects in
// silence.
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

// The first that fails, or else any.
support::Exit link_all(const fs::path& layout) {
  const std::string name = layout.filename();
  const fs::path partial = layout.parent_path() / "layout-partial";
  fs::create_directory(partial);
  support::Exit exit;
  for (const fs::path& inputs : fs::directory_iterator(layout.parent_path() / "links")) {
    exit =
        support::run({{"ld.lld", "@response.txt", "--strip-all", "-o", partial / inputs.filename(),
                       "--shuffle-sections=.text*=" + name.substr(name.find('-') + 1)},
                      {},
                      inputs});
    if (!exit.succeeded()) return exit;
  }
  fs::rename(partial, layout);
  return exit;
}

}  // namespace

fs::path linked_agent() { return support::library_file("libfriends4-linked-agent.a"); }

std::string kept_name(std::size_t program) {
  return program == 0 ? "benchmarks" : "benchmarks-" + std::to_string(program + 1);
}

// Its lines are like "libc.so.6 => /lib/libc.so.6 (0x7f00)".
std::vector<fs::path> libraries_of(support::Command start) {
  start.arguments = {"ldd", start.arguments.front()};
  std::istringstream lines(support::run(start).out);
  std::vector<fs::path> libraries;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t arrow = line.find("=> /");
    if (arrow != std::string::npos)
      libraries.emplace_back(line.substr(arrow + 3, line.rfind(" (") - arrow - 3));
  }
  return libraries;
}

Relinked keep_programs(const std::vector<fs::path>& programs, const fs::path& kept) {
  settle_namesakes(programs, kept);
  std::map<std::string, support::Command> links;
  bool all_seen = true;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const std::string name = kept_name(index);
    copy_program(programs[index], kept / name);
    std::optional<support::Command> link = link_of(programs[index]);
    all_seen &= link.has_value();
    if (!link) continue;
    link_agent_into(kept / name, *link);
    links[name] = *link;
    for (const fs::path& library : libraries_of({{programs[index]}, {{"LD_LIBRARY_PATH", kept}}})) {
      if (!(link = link_of(library))) continue;
      links[library.filename()] = *link;
      if (!fs::exists(kept / library.filename())) fs::copy_file(library, kept / library.filename());
    }
  }
  if (!all_seen) return {};
  Relinked relinked{links[kept_name(0)].arguments};
  const auto is_kept = [&](const auto& each) {
    return keep_inputs(each.second, kept / "links" / each.first);
  };
  if (!support::find_program({"ld.lld"}) || !std::ranges::all_of(links, is_kept)) return relinked;
  const auto began = support::Clock::now();
  if (link_all(kept / "layout-1").succeeded())
    relinked.seconds_for_a_layout = support::Seconds(support::Clock::now() - began).count();
  return relinked;
}

void link_layout(const fs::path& layout) {
  static std::mutex one_at_a_time;  // Two sides may be one revision, and start together.
  const std::lock_guard lock(one_at_a_time);
  if (fs::exists(layout)) return;
  if (const support::Exit exit = link_all(layout); !exit.succeeded())
    throw std::runtime_error("cannot link " + layout.string() + ":\n" + exit.err);
}

}  // namespace friends4::bench
