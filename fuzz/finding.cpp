// From an input that fails to all that a person needs to mend the fault.
#include <friends4/text.hpp>

#include <fmt/core.h>

#include "board_bytes.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "libfuzzer_log.hpp"
#include "props/hard_boards.hpp"
#include "props/model.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

// libFuzzer's own minimiser shortens the bytes, which need not make the board any smaller.
std::vector<std::string> simpler_inputs(const Target& target, const std::string& input) {
  std::vector<std::string> inputs;
  if (target.name == "solve") {
    for (const Board& board : props::simpler_boards(decode_board(input)))
      inputs.push_back(encode_board(board, decode_solver(input)));
    return inputs;
  }
  for (std::size_t count = (input.size() + 1) / 2; count > 0 && inputs.size() < 500; count /= 2) {
    for (std::size_t first = 0; first < input.size(); first += count)
      inputs.push_back(std::string(input).erase(first, count));
  }
  return inputs;
}

// One process runs them all, and names each before it starts on it.
std::optional<std::string> first_that_fails(const Target& target,
                                            const std::vector<std::string>& inputs) {
  if (inputs.empty()) return std::nullopt;
  const support::ScratchFolder scratch;
  std::vector<std::string> names;
  for (const std::string& input : inputs) {
    names.push_back(std::to_string(names.size()));
    support::write_file(scratch / names.back(), input);
  }
  support::Command command = target.command(names);
  command.environment["FRIENDS4_EVERY_SOLVER"] = "1";
  command.directory = scratch.path();
  command.environment["ASAN_OPTIONS"] = "symbolize=0";
  const support::Exit exit = support::run(command);
  constexpr std::string_view label = "Running: ";
  const std::size_t last = exit.err.rfind(label);
  if (exit.succeeded() || last == std::string::npos) return std::nullopt;
  return inputs.at(std::stoul(exit.err.substr(last + label.size())));
}

std::string string_literal(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += plain       ? std::string(1, c)
            : c == '\n' ? "\\n"
                        : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return fmt::format("std::string(\"{}\", {})", text, bytes.size());
}

std::string describe_board(const Board& board) {
  const model::Game right = model::play(board.to_rows());
  return fmt::format(R"(The board ({}):

{}
A test for core/tests/solve_test.cpp:

TEST(Representations, SolveABoardThatFuzzingFound) {{
  const Board board = Board::from_rows({{{}}});
  const Played expected{{{{{}, {}}}, Board::from_rows({{{}}})}};
  for (const Representation& build : representation_builds()) {{
    if (!build.fits(board.size())) continue;
    EXPECT_EQ(play(board, build), expected) << build.name;
  }}
}}
)",
                     to_text(board.size()), cli::draw_board(board), cli::quoted_rows(board),
                     right.removed, right.rounds, cli::quoted_rows(Board::from_rows(right.rows)));
}

std::string describe_text(const Target& target, std::string_view input) {
  return fmt::format(R"(A test, for a program that links fuzz/targets/{}.cpp. Copying the file to
fuzz/corpus/{}/ makes it a test too.

TEST(Fuzz, SurvivesAnInputThatFuzzingFound) {{
  friends4::fuzz::check_input({});
}}
)",
                     target.name, target.name, string_literal(input));
}

}  // namespace

support::Exit replay(const Target& target, const std::filesystem::path& file) {
  support::Command command = target.command({std::filesystem::absolute(file)});
  command.environment["FRIENDS4_EVERY_SOLVER"] = "1";
  return support::run(command);
}

std::string minimise(const Target& target, std::string input) {
  for (const auto end = support::Clock::now() + std::chrono::seconds(20);
       support::Clock::now() < end;) {
    std::optional<std::string> simpler = first_that_fails(target, simpler_inputs(target, input));
    if (!simpler) break;
    input = std::move(*simpler);
  }
  return input;
}

std::string describe_finding(const Target& target, const std::filesystem::path& file,
                             std::string_view log) {
  const std::string input = support::read_file(file);
  return fmt::format(
      "{}\n{}\nReplay: {} fuzz replay {}\n", read_failure(log),
      target.name == "solve" ? describe_board(decode_board(input)) : describe_text(target, input),
      support::launcher(), support::shell_word(std::filesystem::proximate(file).string()));
}

}  // namespace friends4::fuzz
