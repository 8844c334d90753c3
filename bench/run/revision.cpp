// Builds a revision, and makes its programs ready to measure.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "program.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// A build may write outside its checkout, where the next revision's will write too.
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
          const fs::path real = fs::canonical(loaded);
          if (std::ranges::count(own, real) == 0) own.push_back(real);
        } else if (fs::exists(entry)) {
          continue;
        } else if (const auto at = folder_where_linked(loaded); at && leads_into(*at, checkout)) {
          own_copy(loaded, checkout);
          has_grown = true;
        } else if (const auto built = find_file(checkout, name);
                   built && folder_where_linked(*built)) {
          fs::create_symlink(*built, entry);
          has_grown = true;
        }
      }
    }
  }
  return own;
}

// Another linker may lose code without a word.
bool layouts_list_the_same(const Program& program) {
  const auto as_built = list_benchmarks(program);
  bool is_same = false;
  try {
    use_layout({&program}, 0);
    is_same = list_benchmarks(program) == as_built;
  } catch (const std::runtime_error&) {
    is_same = false;  // It does not link, or does not start.
  }
  use_layout({&program}, std::nullopt);
  return is_same;
}

bool lacks_line_tables(const fs::path& program) {
  return support::run({{"objdump", "--section-headers", program}}).out.find("debug_line") ==
         std::string::npos;
}

std::string version_of(const std::string& compiler) {
  const std::string text = support::run({{"sh", "-c", compiler + " --version"}}).out;
  return text.substr(0, text.find('\n'));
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
  program.links =
      std::make_shared<Layouts>(checkout->folder(), programs, gather_built_libraries(program));
  const std::string& linker = program.links->linker();
  program.compiler = version_of(linker.empty() ? "${CXX:-c++}" : support::shell_word(linker));
  if (linker.empty())
    program.warnings.emplace_back(
        "Its link was not seen or cannot be repeated, so it has no layouts, and no agent for a "
        "static Google Benchmark. Let the build take its compiler from the PATH, CC or CXX.");
  if (std::ranges::any_of(programs, lacks_line_tables))
    program.warnings.emplace_back(
        "It has no line tables, so explain can name no lines. If the build hid its compiler, "
        "layouts move only whole files.");
  if (program.links->can_shuffle() && fs::is_directory(program.directory)) {
    program.layouts = project.layouts;
    if (!layouts_list_the_same(program)) program.layouts = 0;
  }
  return program;
}

}  // namespace friends4::bench
