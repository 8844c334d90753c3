#include "solution.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "core/src/characters.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "cpp_build.hpp"
#include "props/solution/adapters/fresh_case.hpp"

namespace friends4::props {
namespace {

namespace fs = std::filesystem;
using support::Seconds;
using text::contains_any;

constexpr Seconds loading_timeout(20);

// Cuts a line of a crash report down to the cause or the place in the user's file, or else to "".
std::string useful_part_of_cpp_error(const SourceFile& source, const std::string& line) {
  const std::string file = fs::path(source.name).filename().string() + ":";
  if (line.starts_with("    #"))  // A stack frame.
    return contains_any(line, {file}) ? "at " + line.substr(line.rfind(file)) : "";
  if (contains_any(line, {"Assertion "})) return line.substr(line.find("Assertion "));
  if (contains_any(line, {"ERROR: "}) && !contains_any(line, {"ABRT"}))  // ABRT names no cause.
    return line.substr(0, line.find(" on ")).substr(line.find("ERROR: "));
  return contains_any(line, {"runtime error: ", "terminate called", "what():"}) ? line : "";
}

// Returns up to eight lines of stderr that explain an error: the first for C++, or else the last.
std::string error_lines(const SourceFile& source, const std::string& error_output) {
  constexpr std::size_t max_lines = 8;
  const bool is_cpp = source.language == Language::cpp;
  std::vector<std::string> lines;
  std::istringstream stream(error_output);
  for (std::string line, previous; std::getline(stream, line); previous = line) {
    if (!is_cpp) line.erase(0, line.find_first_not_of('\t'));
    if (line == previous) continue;
    const std::string shown = is_cpp ? useful_part_of_cpp_error(source, line) : line;
    const bool is_adapter_frame =
        !is_cpp && contains_any(line, {"_adapter.", "JavaAdapter", "java.base/jdk", "lang.reflect",
                                       "node:", "Node.js v"});
    if (!shown.empty() && !is_adapter_frame) lines.push_back(fmt::format("  {:.300}\n", shown));
  }
  const auto count = static_cast<long>(std::min(lines.size(), max_lines));
  const auto first = is_cpp ? lines.begin() : lines.end() - count;
  return fmt::format("{}", fmt::join(first, first + count, ""));
}

// Returns a file name for this source. javac insists that it be that of the public class.
std::string java_file_name(const std::string& code) {
  for (const std::string& line : support::split(code)) {
    const std::size_t start = text::prefix_length(line, {"public class ", "public final class "});
    const std::string name = line.substr(start, line.find_first_of(" ;{</\r", start) - start);
    if (start > 0 && !name.empty()) return name + ".java";
  }
  return "Solution.java";
}

// Compiles the solution and its adapter, and returns the folder of the classes.
std::string build_java(const SourceFile& source, const support::ScratchFolder& scratch) {
  const std::string copy = scratch / java_file_name(source.text);
  support::write_file(copy, source.text);
  std::string classes = scratch / "classes";
  support::Exit exit =
      support::run({{support::require_program({"javac"}, "default-jdk-headless"),
                     "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-cp", classes,
                     "-d", classes, copy, support::data_file("JavaAdapter.java")},
                    {{"LC_ALL", "C.UTF-8"}}});
  if (exit.succeeded()) return classes;
  // The messages must name the user's file, and not our copy.
  for (std::size_t at = 0; (at = exit.err.find(copy, at)) != std::string::npos;
       at += source.name.size())
    exit.err.replace(at, copy.size(), source.name);
  throw std::invalid_argument(fmt::format("{} does not compile:\n{:.4000}", source.name, exit.err));
}

// Builds whatever the language needs, and returns the command line of its adapter.
std::vector<std::string> build_adapter(const SourceFile& source,
                                       const support::ScratchFolder& scratch) {
  if (source.language == Language::cpp) {
    // Compile the adapter apart, since with sanitizers it would take as long as the solution.
    support::output_of({{compiler_for(source), "-std=c++17", "-c",
                         support::data_file("cpp_adapter.cpp"), "-o", scratch / "adapter.o"},
                        {{"TMPDIR", scratch.path()}}});
    build_cpp(source, sanitizer_flags(), scratch / "solution", {scratch / "adapter.o"});
    return {scratch / "solution"};
  }
  if (source.language == Language::java) {
    const std::string classes = build_java(source, scratch);
    return {support::require_program({"java"}, "default-jdk-headless"),
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:TieredStopAtLevel=1",
            "-XX:MaxJavaStackTraceDepth=6",
            "-cp",
            classes,
            "JavaAdapter",
            classes};
  }
  support::write_file(scratch / "source", source.text);
  if (source.language == Language::python)
    return {support::require_program({"python3"}, "python3"), "-B",
            support::data_file("python_adapter.py"), scratch / "source", fs::absolute(source.name)};
  return {support::require_program({"node", "nodejs"}, "nodejs"),
          support::data_file("javascript_adapter.cjs"), scratch / "source",
          fs::absolute(source.name)};
}

}  // namespace

bool is_contest_board(const Board& board, Size limit) {
  return std::min(board.rows(), board.columns()) >= 2 && board.rows() <= limit.rows &&
         board.columns() <= limit.columns &&
         static_cast<std::size_t>(board.block_count()) == board.size().area();
}

Solution::Solution(SourceFile source)
    : source_(std::move(source)), adapter_command_(build_adapter(source_, scratch_)) {}

void Solution::start_adapter(Mode mode) {
  // The contest's judge ignores leaks. The handlers give a stack for a failed assertion (abort) or
  // a missing `return` (sigill). LC_ALL is for Java, which in the C locale fails on Korean paths.
  const std::string sanitizer_options =
      fmt::format("detect_leaks=0:handle_abort=1:handle_sigill=1:print_stacktrace=1:symbolize={}",
                  mode == Mode::explain ? 1 : 0);
  support::Command command{.arguments = adapter_command_,
                           .environment = {{"ASAN_OPTIONS", sanitizer_options},
                                           {"UBSAN_OPTIONS", sanitizer_options},
                                           {"LC_ALL", "C.UTF-8"}},
                           .memory_limit = solution_memory_limit};
  command.arguments.emplace_back(mode == Mode::reuse ? "reuse" : "fresh");
  mode_ = mode;
  process_.reset();
  process_.emplace(command);
  if (process_->receive(loading_timeout)) return;  // The adapter said "ready".
  const support::Exit exit = process_->finish(Seconds(0));
  throw std::invalid_argument(fmt::format("{} {} as it was loaded:\n{}", source_.name,
                                          exit.describe(), error_lines(source_, exit.err)));
}

Reply Solution::solve(const Board& board, Mode mode, Seconds limit) {
  if (!process_ || mode != mode_) start_adapter(mode);
  process_->send(fmt::format("{}", fmt::join(board.to_rows(), " ")));
  if (const std::optional<std::string> answer = process_->receive(limit)) {
    if (answer->starts_with(cannot_fork)) throw std::runtime_error(*answer);
    return {.answer = support::printable(answer->substr(0, 100))};
  }

  // There is no answer, so stop the process and find out why.
  const support::Exit exit = process_->finish(Seconds(0));
  process_.reset();
  if (exit.cause == support::Exit::Cause::timed_out)
    return {.failure = fmt::format("did not end in {:.1f} s: an endless loop?", limit.count())};
  if (exit.cause != support::Exit::Cause::exited) return {.failure = exit.describe()};
  const std::string details = exit.succeeded() ? "" : error_lines(source_, exit.err);
  if (details.empty()) return {.failure = exit.describe() + " and returned nothing"};
  return {.failure = "crashed", .details = details};
}

}  // namespace friends4::props
