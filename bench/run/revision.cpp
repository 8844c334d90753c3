// Builds a revision, and makes its programs ready to measure. To add the agent and the layouts, it
// repeats each link, by the command that core/project/compile has stored in the linked file.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "layouts.hpp"
#include "names.hpp"

namespace friends4::bench {
namespace {

/// How a file was linked: the working folder, the argument of -o, and the command.
struct LinkNote {
  std::string folder;
  std::string output;
  std::vector<std::string> command;  ///< Without its -o.
};

bool succeeds(const support::Command& command) { return support::run(command).succeeded(); }

// Reads the ELF section in which the compiler wrapper noted how the file was linked, if it has one.
std::optional<LinkNote> read_link_note(const fs::path& file) {
  if (!succeeds({{"grep", "-qF", ".friends4.link", file}})) return std::nullopt;
  const support::ScratchFolder scratch;
  support::run({{"objcopy", "--only-section=.friends4.link", "--dump-section",
                 ".friends4.link=" + (scratch / "link").string(), file, scratch / "copy"}});
  std::ifstream words(scratch / "link");
  LinkNote note;
  std::getline(words, note.folder, '\0');
  std::getline(words, note.output, '\0');
  for (std::string word, previous; std::getline(words, word, '\0'); previous = word) {
    const bool sets_output = word == "-o" || previous == "-o" || word == "-o" + note.output;
    if (!sets_output) note.command.push_back(word);
  }
  return note.command.empty() ? std::nullopt : std::optional(note);
}

// Whether linking again gives the same code and data. The build may have since replaced an input.
bool link_reproduces(const support::Command& link, const fs::path& file) {
  const support::ScratchFolder scratch;
  const auto extract = [&](const fs::path& from, const fs::path& to) {
    return succeeds({{"objcopy", "-Obinary", "-j.text", "-j.rodata", "-j.data", from, to}});
  };
  return fs::is_directory(link.directory) &&
         succeeds(with_arguments(link, {"-o", scratch / "again"})) &&
         extract(file, scratch / "old") && extract(scratch / "again", scratch / "new") &&
         succeeds({{"cmp", "--quiet", scratch / "old", scratch / "new"}});
}

std::optional<support::Command> repeatable_link_of(const fs::path& file) {
  const std::optional<LinkNote> note = read_link_note(file);
  if (!note) return std::nullopt;
  support::Command link{note->command, {}, note->folder};
  // Bazel links in a sandbox that it then deletes. If the output "bin/x" is now at "/root/bin/x",
  // the command's other relative paths work from "/root/" too.
  const std::string real = fs::canonical(file);
  if (real.ends_with("/" + note->output) && !fs::exists(link.directory / note->output))
    link.directory = real.substr(0, real.size() - note->output.size());
  return link_reproduces(link, file) ? std::optional(link) : std::nullopt;
}

// Relinks the program with the agent, and returns the command that now links it. The program stays
// as it is if that fails, or if its Google Benchmark is shared, since the agent is then preloaded.
support::Command link_agent_into(const fs::path& program, const support::Command& link) {
  const std::string imports = support::run({{"nm", "--dynamic", "--undefined-only", program}}).out;
  if (imports.find("_ZN9benchmark5State") != std::string::npos) return link;  // It is shared.
  const fs::path archive = support::library_file("libfriends4-linked-agent.a");
  support::Command with_agent = with_arguments(
      link, {"-Wl,--whole-archive", archive, "-Wl,--no-whole-archive", "-pthread", "-ldl"});
  std::istringstream symbols(support::output_of({{"nm", "--defined-only", archive}}));
  constexpr std::string_view hook_prefix = "__wrap_";  // --wrap=F sends calls of F to __wrap_F.
  for (std::string word; symbols >> word;) {
    if (word.starts_with(hook_prefix))
      with_agent.arguments.push_back("-Wl,--wrap=" + word.substr(hook_prefix.size()));
  }
  const std::string relinked = program.string() + ".with-agent";
  if (!succeeds(with_arguments(with_agent, {"-o", relinked}))) return link;
  fs::rename(relinked, program);
  return with_agent;
}

// Returns the path to use. Outside the checkout, the next build could overwrite the file.
fs::path copy_into_checkout_if_outside(const fs::path& file, const fs::path& checkout) {
  if (resolves_inside(file, checkout)) return file;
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

// If this revision built the library `name`, but the loader finds it outside the checkout or not at
// all, puts it in `libraries_folder`, which is searched first. Returns whether it did so.
bool redirect_library(const std::string& name, const fs::path& loaded, const fs::path& checkout) {
  const fs::path entry = checkout / libraries_folder / name;
  if (fs::exists(entry)) return false;
  if (const auto note = read_link_note(loaded); note && resolves_inside(note->folder, checkout)) {
    copy_into_checkout_if_outside(loaded, checkout);
    return true;
  }
  const auto built = find_file(checkout, name);
  if (!built || !read_link_note(*built)) return false;
  fs::create_symlink(*built, entry);
  return true;
}

// Makes the programs load the shared libraries that this revision built, and returns their paths.
// A redirected library may have dependencies of its own, so repeat until nothing changes.
std::vector<fs::path> gather_built_libraries(const Program& program) {
  const fs::path& checkout = program.checkout->folder();
  std::vector<fs::path> built;
  for (std::size_t file = 0; file < program.files.size(); ++file) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto& [name, loaded] : shared_libraries_of(program.command(file))) {
        const bool is_in_checkout = !loaded.empty() && resolves_inside(loaded, checkout);
        if (is_in_checkout) find_or_add(built, fs::canonical(loaded));
        if (!is_in_checkout && redirect_library(name, loaded, checkout)) changed = true;
      }
    }
  }
  return built;
}

bool lacks_line_tables(const fs::path& program) {
  return support::run({{"objdump", "--section-headers", program}}).out.find("debug_line") ==
         std::string::npos;
}

std::string compiler_version(const std::string& compiler) {
  return first_line_of(support::run({{"sh", "-c", compiler + " --version"}}).out);
}

// Adds a warning instead if a link cannot be repeated. In either case it sets `program.compiler`.
void add_agent_and_layouts(Program& program, std::size_t layouts) {
  const std::vector<fs::path> libraries = gather_built_libraries(program);
  LinkCommands links;
  for (const Executable& file : program.files) {
    const fs::path real = fs::canonical(file.path);
    if (const auto link = repeatable_link_of(real)) links[real] = link_agent_into(real, *link);
  }
  if (links.size() != program.files.size()) {
    program.compiler = compiler_version("${CXX:-c++}");
    program.warnings.emplace_back(
        "Its link was not seen or cannot be repeated, so it has no layouts, and no agent for a "
        "static Google Benchmark. Let the build take its compiler from the PATH, CC or CXX.");
    return;
  }
  const Recipe::List& words = links[fs::canonical(program.files.front().path)].arguments;
  const std::string& compiler = words.at(words.front().ends_with("ccache") ? 1 : 0);
  program.compiler = compiler_version(support::shell_word(compiler));
  for (const fs::path& library : libraries) {
    if (const auto link = repeatable_link_of(library)) links[library] = *link;
  }
  add_layouts(program, links, layouts);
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
  const Recipe::List& names = program_names(project);
  for (std::size_t file = 0; file < names.size(); ++file) {
    const fs::path path = copy_into_checkout_if_outside(built.programs[file], checkout->folder());
    program.files.push_back({path, fmt::format("{} of {}", names[file], program.label)});
  }
  add_agent_and_layouts(program, project.layouts);
  if (std::ranges::any_of(program.files, lacks_line_tables, &Executable::path))
    program.warnings.emplace_back(
        "It has no line tables, so explain can name no lines. If the build hid its compiler, "
        "layouts move only whole files.");
  return program;
}

}  // namespace friends4::bench
