// Any bytes give boards or a clean error, from each function of the library that reads text.
#include <friends4/friends4.hpp>

#include <sstream>

#include "fuzz/harness/target.hpp"

namespace friends4::fuzz {
namespace {

void check_round_trip(std::string_view text) {
  const std::vector<Board> boards = parse_boards(text);
  std::string printed;
  std::size_t blocks = 0;
  for (const Board& board : boards) {
    printed += to_text(board) + "\n";
    blocks += board.block_count();
  }
  if (blocks > text.size()) fail("there are more blocks than bytes");
  try {
    if (parse_boards(printed) != boards) fail("printing and parsing changes the boards");
  } catch (const InvalidBoard& error) {
    fail(std::string("printed boards do not parse: ") + error.what());
  }
}

// A BoardReader must read the same boards as `parse_boards`, even with a listener, which turns its
// fast path off, and even if it is moved after each board.
void check_reader(std::string_view text) {
  if (text.size() % 4 != 0) return;  // This reads the text twice, so most inputs skip it.
  std::istringstream stream{std::string(text)};
  BoardReader reader(stream, "text");
  reader.explain_to([](long line, std::string_view what) {
    if (line < 1 || what.empty()) fail("a listener hears nothing of a line");
  });
  std::vector<Board> boards;
  while (const std::optional<Board> board = reader.next()) {
    boards.push_back(*board);
    BoardReader moved(std::move(reader));
    reader = std::move(moved);
  }
  if (boards != parse_boards(text)) fail("a listener changes the boards");
}

// The fast path for plain rows must agree with the tolerant path, which an indent forces.
void check_fast_path(std::string_view text) {
  if (text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ\n") != std::string_view::npos) return;
  std::string indented = " ";
  for (const char c : text) indented += c == '\n' ? "\n " : std::string(1, c);
  const auto read = [](std::string_view either) {
    try {
      return parse_boards(either);
    } catch (const InvalidBoard&) {
      return std::vector<Board>();
    }
  };
  if (read(text) != read(indented)) fail("an indent changes the boards");
}

void check_size(std::string_view text) {
  const Size size = parse_size(text);
  if (parse_size(to_text(size)) != size) fail("printing and parsing changes the size");
}

void check_workload(std::string_view text) {
  if (Workload(text).board({4, 4}, 1).block_count() != 16) fail("a workload's board is not full");
}

void check_representation(std::string_view text) {
  if (find_representation(text).name != text) fail("a name finds another representation");
}

}  // namespace

void check_input(std::string_view bytes) {
  for (const auto check : {check_round_trip, check_reader, check_fast_path, check_size,
                           check_workload, check_representation}) {
    try {
      check(bytes);
    } catch (const std::invalid_argument& error) {
      if (*error.what() == 0) fail("an error has no message");
    }
  }
}

}  // namespace friends4::fuzz
