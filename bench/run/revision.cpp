// Builds a revision, and makes its programs ready to measure. That repeats their links, by the
// commands that the compiler wrapper has noted in them.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "layouts.hpp"
#include "names.hpp"

namespace friends4::bench {
namespace {

struct LinkNote {
  std::string folder;
  std::string output;
  std::vector<std::string> command;  ///< Without its -o.
};

// Returns nullopt if the compiler wrapper did not see the file being linked.
std::optional<LinkNote> link_note_in(const fs::path& file) {
  if (!support::run({{"grep", "-qF", ".friends4.link", file}}).succeeded()) return std::nullopt;
  const support::ScratchFolder scratch;
  support::run({{"objcopy", "--only-section=.friends4.link", "--dump-section",
                 ".friends4.link=" + (scratch / "link").string(), file, scratch / "copy"}});
  std::ifstream words(scratch / "link");
  LinkNote note;
  std::getline(words, note.folder, '\0');
  std::getline(words, note.output, '\0');
  for (std::string word, previous; std::getline(words, word, '\0'); previous = word) {
    if (word != "-o" && previous != "-o" && word != "-o" + note.output)
      note.command.push_back(word);
  }
  return note.command.empty() ? std::nullopt : std::optional(note);
}

// Returns nullopt if relinking gives different code, as when the build has since replaced an input.
std::optional<support::Command> link_of(const fs::path& file) {
  const std::optional<LinkNote> note = link_note_in(file);
  if (!note) return std::nullopt;
  support::Command link{note->command, {}, note->folder};
  // Bazel links in a sandbox that is gone. The same paths hold from above the real output.
  const std::string real = fs::canonical(file);
  if (real.ends_with("/" + note->output) && !fs::exists(link.directory / note->output))
    link.directory = real.substr(0, real.size() - note->output.size());

  const support::ScratchFolder scratch;
  const auto extract_code = [&](const fs::path& from, const char* to) {
    return support::run(
               {{"objcopy", "-Obinary", "-j.text", "-j.rodata", "-j.data", from, scratch / to}})
        .succeeded();
  };
  const bool repeats =
      fs::is_directory(link.directory) &&
      support::run(with_arguments(link, {"-o", scratch / "again"})).succeeded() &&
      extract_code(file, "old") && extract_code(scratch / "again", "new") &&
      support::run({{"cmp", "--quiet", scratch / "old", scratch / "new"}}).succeeded();
  return repeats ? std::optional(link) : std::nullopt;
}

// Links the agent into a program with a static Google Benchmark; a shared one has it preloaded.
// Returns the command that now links the program.
support::Command link_agent_into(const fs::path& program, const support::Command& link) {
  const std::string imports = support::run({{"nm", "--dynamic", "--undefined-only", program}}).out;
  if (imports.find("_ZN9benchmark5State") != std::string::npos) return link;
  const fs::path archive = support::library_file("libfriends4-linked-agent.a");
  support::Command with_agent = with_arguments(
      link, {"-Wl,--whole-archive", archive, "-Wl,--no-whole-archive", "-pthread", "-ldl"});
  std::istringstream symbols(support::output_of({{"nm", "--defined-only", archive}}));
  constexpr std::string_view hook = "__wrap_";
  for (std::string word; symbols >> word;) {
    if (word.starts_with(hook))
      with_agent.arguments.push_back("-Wl,--wrap=" + word.substr(hook.size()));
  }
  const std::string trial = program.string() + ".with-agent";
  if (!support::run(with_arguments(with_agent, {"-o", trial})).succeeded()) return link;
  fs::rename(trial, program);
  return with_agent;
}

// Copies a file that a build wrote outside its checkout, where the next build would overwrite it.
fs::path own_copy(const fs::path& file, const fs::path& checkout) {
  if (leads_into(file, checkout)) return file;
  fs::path copy = checkout / libraries_folder / file.filename();
  fs::copy_file(file, copy, fs::copy_options::skip_existing);
  return copy;
}

std::optional<fs::path> find_file(const fs::path& folder, const std::string& name) {
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.filename() == name && fs::is_regular_file(file)) return file;
  }
  return std::nullopt;
}

// Returns the shared libraries that this revision built. If the loader would not take one from the
// checkout, it is copied or symlinked into `libraries_folder`, which is searched first. That can
// reveal more dependencies, so the search repeats until nothing is added.
std::vector<fs::path> gather_built_libraries(const Program& program) {
  const fs::path& checkout = program.checkout->folder();
  std::vector<fs::path> own;
  for (std::size_t file = 0; file < program.files.size(); ++file) {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const auto& [name, loaded] : libraries_of(program.command(file))) {
        const fs::path entry = checkout / libraries_folder / name;
        if (!loaded.empty() && leads_into(loaded, checkout)) {
          find_or_add(own, fs::canonical(loaded));
        } else if (fs::exists(entry)) {
          continue;
        } else if (const auto note = link_note_in(loaded);
                   note && leads_into(note->folder, checkout)) {
          own_copy(loaded, checkout);
          has_grown = true;
        } else if (const auto built = find_file(checkout, name); built && link_note_in(*built)) {
          fs::create_symlink(*built, entry);
          has_grown = true;
        }
      }
    }
  }
  return own;
}

bool lacks_line_tables(const fs::path& program) {
  return support::run({{"objdump", "--section-headers", program}}).out.find("debug_line") ==
         std::string::npos;
}

std::string version_of(const std::string& compiler) {
  return first_line_of(support::run({{"sh", "-c", compiler + " --version"}}).out);
}

}  // namespace

Program build_revision(const Project& project, const std::string& revision) {
  const auto checkout = std::make_shared<const Checkout>(project, revision);
  support::note("Building " + checkout->label());
  const Built built = build(project, *checkout);
  Program program{.label = checkout->label(),
                  .arguments = project.arguments,
                  .variables = project.environment(),
                  .directory = checkout->source() / project.working_directory,
                  .timeout = support::Seconds(project.timeout),
                  .checkout = checkout,
                  .warnings = built.warnings};
  fs::create_directory(checkout->folder() / libraries_folder);
  std::vector<fs::path> programs;
  for (const std::string& name : program_names(project)) {
    programs.push_back(own_copy(built.programs[programs.size()], checkout->folder()));
    program.files.push_back({programs.back(), fmt::format("{} of {}", name, program.label)});
  }
  const std::vector<fs::path> libraries = gather_built_libraries(program);
  LinkCommands links;
  for (const fs::path& file : programs) {
    const fs::path real = fs::canonical(file);
    if (const auto link = link_of(real)) links[real] = link_agent_into(real, *link);
  }
  if (links.size() == programs.size()) {
    const Recipe::List& first = links[fs::canonical(programs.front())].arguments;
    const std::string& compiler = first.at(first.front().ends_with("ccache") ? 1 : 0);
    program.compiler = version_of(support::shell_word(compiler));
    for (const fs::path& library : libraries) {
      if (const auto link = link_of(library)) links[library] = *link;
    }
    add_layouts(program, links, project.layouts);
  } else {
    program.compiler = version_of("${CXX:-c++}");
    program.warnings.emplace_back(
        "Its link was not seen or cannot be repeated, so it has no layouts, and no agent for a "
        "static Google Benchmark. Let the build take its compiler from the PATH, CC or CXX.");
  }
  if (std::ranges::any_of(programs, lacks_line_tables))
    program.warnings.emplace_back(
        "It has no line tables, so explain can name no lines. If the build hid its compiler, "
        "layouts move only whole files.");
  return program;
}

}  // namespace friends4::bench
