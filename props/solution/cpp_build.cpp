#include "cpp_build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_file = "cpp_entry.hpp";

// Returns the preludes to try in turn before the user's code, with more and more headers. The code
// may rely on a header that it omits, but any header may clash with its globals, such as `map`.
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

// Joins the prelude, the user's code and our entry point. #line keeps the user's file in messages.
std::string translation_unit(const SourceFile& source, const std::string& prelude) {
  std::string escaped_name;
  for (const char c : source.name) {
    if (c == '"' || c == '\\') escaped_name += '\\';
    escaped_name += c == '\n' ? "\\n" : std::string(1, c);
  }
  return fmt::format(
      "#include <string>\n#include <vector>\n{}#define main users_main\n#line 1 "
      "\"{}\"\n{}\n\n#line 1 \"{}\"\n{}",
      prelude, escaped_name, source.text, entry_file,
      support::read_file(support::data_file(entry_file)));
}

long count_errors_in_users_code(const std::string& messages) {
  return std::ranges::count_if(support::split(messages), [](const std::string& line) {
    return line.find("error: ") != std::string::npos && !line.starts_with(entry_file);
  });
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
std::vector<std::string> sanitizer_flags() {
  return {"-O1",
          "-g1",
          "-fsanitize=address,undefined",
          "-fno-sanitize-recover=all",
          "-D_GLIBCXX_ASSERTIONS",
          "-no-pie"};
}

void build_cpp(const SourceFile& source, const std::vector<std::string>& flags,
               const fs::path& output, const std::vector<std::string>& more_inputs) {
  if (source.language != Language::cpp)
    throw std::invalid_argument(
        source.name + ": this takes only C++; 'props --solution' checks the other languages");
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

  // Try each standard and prelude. C++17 is for code that uses C++20's keywords as names. If all
  // fail, show the attempt with the fewest errors.
  std::map<long, std::string> by_error_count;  // The compiler's messages.
  for (const char* standard : {"-std=gnu++20", "-std=gnu++17"}) {
    words[1] = standard;
    for (const std::string& prelude : preludes()) {
      support::write_file(unit, translation_unit(source, prelude));
      const support::Exit exit = support::run(command, std::chrono::minutes(2));
      if (exit.succeeded()) return;
      if (exit.cause != support::Exit::Cause::exited)
        throw std::runtime_error(fmt::format("{}: the compiler {}", source.name, exit.describe()));
      const long errors = count_errors_in_users_code(exit.err);
      if (errors == 0 && exit.err.find(entry_file) != std::string::npos)  // Only our call failed.
        throw std::invalid_argument(
            source.name + ": no function int solution(int m, int n, vector<string> board)");
      by_error_count.emplace(errors, exit.err);
    }
  }
  throw std::invalid_argument(
      fmt::format("{} does not compile:\n{:.4000}", source.name, by_error_count.begin()->second));
}

}  // namespace friends4::props
