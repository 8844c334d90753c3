#include "cpp_build.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_file = "cpp_entry.hpp";

// A file may lean on headers that it did not include, yet each added header may clash with one of
// its globals. So headers are added in steps, and the last step renames the usual clash.
std::vector<std::string> preludes() {
  std::string common;
  for (const char* header :
       {"algorithm", "climits", "cstdio", "cstdlib", "cstring", "iostream", "utility"}) {
    common += fmt::format("#include <{}>\n", header);
  }
  // Visual C++ has these, and people use them in a `main` that is never called.
  for (const char* name : {"scanf", "fscanf", "freopen", "fopen", "gets"})
    common += fmt::format("inline int {}_s(...) {{ __builtin_abort(); }}\n", name);
  const std::string all = common + "#include <bits/stdc++.h>\n";
  return {"", common, all, all + "#define map users_map\n"};
}

std::string translation_unit(const SourceFile& source, const std::string& prelude) {
  std::string name;
  for (const char c : source.name) {
    if (c == '"' || c == '\\') name += '\\';
    name += c == '\n' ? "\\n" : std::string(1, c);
  }
  return fmt::format(
      "#include <string>\n#include <vector>\n{}#define main users_main\n#line 1 "
      "\"{}\"\n{}\n\n#line 1 \"{}\"\n{}",
      prelude, name, source.text, entry_file, support::read_file(support::data_file(entry_file)));
}

int errors_in_users_code(const std::string& messages) {
  int errors = 0;
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos && !line.starts_with(entry_file)) ++errors;
  }
  return errors;
}

}  // namespace

std::string compiler_for(const SourceFile& source) {
  const std::string chosen =
      source.compiler.empty() ? support::variable_or("CXX", "") : source.compiler;
  if (!chosen.empty()) return support::require_program({chosen}, "g++");
  return support::require_program({"g++", "c++", "clang++"}, "g++");
}

// Where vm.mmap_rnd_bits is 32, the kernel may load a position-independent program where older ASan
// keeps its heap, and it crashes before `main`. Hence -no-pie, here and in the fuzz preset.
std::vector<std::string> checking_flags() {
  return {"-O1",
          "-g1",
          "-fsanitize=address,undefined",
          "-fno-sanitize-recover=all",
          "-D_GLIBCXX_ASSERTIONS",
          "-no-pie"};
}

void build_cpp(const SourceFile& source, const std::vector<std::string>& flags,
               const fs::path& output, const std::vector<std::string>& more_inputs) {
  if (source.language != Language::cpp) {
    throw std::invalid_argument(
        source.name + ": this takes only C++; 'props --solution' checks the other languages");
  }
  const fs::path unit = fs::path(output).replace_extension(".cpp");
  support::Command command{.arguments = flags,
                           .environment = {{"LC_ALL", "C.UTF-8"}, {"TMPDIR", output.parent_path()}},
                           .memory_limit = std::size_t{4} << 30};
  std::vector<std::string>& words = command.arguments;
  words.insert(words.begin(), {compiler_for(source), /*standard=*/""});
  words.insert(words.end(),
               {"-w", "-iquote", fs::absolute(source.name).parent_path(), "-o", output, unit});
  words.insert(words.end(), more_inputs.begin(), more_inputs.end());
  // The user's arguments go last, so that they overrule ours.
  words.insert(words.end(), source.arguments.begin(), source.arguments.end());

  std::map<int, std::string> messages;  // By the number of errors. The user sees the fewest.
  // A few names that C++17 leaves free, such as `concept`, are taken in C++20.
  for (const char* standard : {"-std=gnu++20", "-std=gnu++17"}) {
    words[1] = standard;
    for (const std::string& prelude : preludes()) {
      support::write_file(unit, translation_unit(source, prelude));
      const support::Exit exit = support::run(command, std::chrono::minutes(2));
      if (exit.succeeded()) return;
      if (exit.cause != support::Exit::Cause::exited)
        throw std::runtime_error(fmt::format("{}: the compiler {}", source.name, exit.describe()));
      const int errors = errors_in_users_code(exit.err);
      if (errors == 0 && exit.err.find(entry_file) != std::string::npos)
        throw std::invalid_argument(
            source.name + ": no function int solution(int m, int n, vector<string> board)");
      messages.emplace(errors, exit.err);
    }
  }
  throw std::invalid_argument(
      fmt::format("{} does not compile:\n{:.4000}", source.name, messages.begin()->second));
}

}  // namespace friends4::props
