#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include <climits>
#include <map>
#include <sstream>

#include "board_input.hpp"
#include "core/src/characters.hpp"
#include "core/support/encoding.hpp"
#include "core/support/files.hpp"
#include "core/support/quoting.hpp"
#include "solve_command.hpp"

namespace friends4::cli {
namespace {

using LineKinds = std::map<long, std::string>;  // By line number, such as "comment" or "board 2".

// Prints each line beside what the reader took it for. A line that is not in `kinds` is "code".
void print_lines(std::string_view rest, const LineKinds& kinds, long last_line) {
  support::write_stdout("line  taken for        text\n");
  for (long number = 1; !rest.empty() && number <= last_line; ++number) {
    std::string line(rest.substr(0, rest.find_first_of("\r\n")));
    rest.remove_prefix(line.size());
    rest.remove_prefix(text::line_ending_length(rest));
    std::ranges::replace(line, '\t', ' ');
    const std::string what = kinds.contains(number) ? kinds.at(number) : "code";
    support::write_stdout(
        line.empty() ? fmt::format("{:4}  {}\n", number, what)
                     : fmt::format("{:4}  {:15}  {}\n", number, what, support::printable(line)));
  }
}

}  // namespace

void explain_reading(const std::string& file, const SolveOptions& options) {
  const Representation& representation = find_representation(options.representation);
  BoardInput input(file);
  std::stringstream bytes;  // The input is copied, since it is both parsed and printed.
  input.stream() >> std::noskipws >> bytes.rdbuf();
  BoardReader reader(bytes, input.name());
  LineKinds kinds;
  reader.explain_to([&](long line, std::string_view what) { kinds[line] = what; });

  std::string answers;
  try {
    for (long number = 1; const std::optional<Board> board = reader.next(); ++number) {
      answers += fmt::format("Board {} is {}, and loses {} blocks.\n", number,
                             to_text(board->size()), solve(*board, representation).removed);
    }
  } catch (const InvalidBoard&) {
    print_lines(decode_file(bytes.str()), kinds, kinds.empty() ? 0 : kinds.rbegin()->first);
    support::write_stdout(answers);
    throw;
  }
  print_lines(decode_file(bytes.str()), kinds, LONG_MAX);
  support::write_stdout(answers);
}

}  // namespace friends4::cli
