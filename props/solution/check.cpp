#include "check.hpp"

#include <fmt/format.h>

#include "core/cli/drawing.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "props/model.hpp"

namespace friends4::props {
namespace {

using support::Seconds;
using Mode = Solution::Mode;

constexpr const char* timed_out = "did not end";  // How `Reply::failure` starts after a timeout.

// The timeout for the search. It is short, since an endless loop costs this at each shrinking step.
Seconds short_timeout(const Board& board) {
  return Seconds(0.25 + static_cast<double>(board.size().area()) / 400);
}

// The timeout that confirms a failure. For 30x30 it is ten seconds, as at the contest's judge.
Seconds full_timeout(const Board& board) { return std::max(4 * short_timeout(board), Seconds(3)); }

// Python's `/` gives 14.0, which the contest's judge accepts as 14.
bool is_right_answer(const std::string& answer, int right) {
  return answer == std::to_string(right) || answer == std::to_string(right) + ".0";
}

std::optional<Violation> violation_in(const Reply& reply, const Board& board,
                                      const std::string& file) {
  const int right = model::play(board.to_rows()).removed;
  if (reply.answer && is_right_answer(*reply.answer, right)) return std::nullopt;
  return Violation{.law = answer_law,
                   .subject = file,
                   .expected = std::to_string(right),
                   .got = reply.answer.value_or(reply.failure),
                   .cause = reply.failure.starts_with(timed_out) ? timed_out : reply.failure,
                   .board = board};
}

// Returns whether some board fails after earlier calls, yet passes in a fresh process.
bool keeps_state(Solution& solution, std::uint64_t seed) {
  for (int call = 0; call < 100; ++call) {
    const Board board = hard_board(seed + call, Limits::contest);
    const auto fails = [&](Mode mode) {
      return violation_in(solution.solve(board, mode, full_timeout(board)), board, "").has_value();
    };
    if (fails(Mode::reuse) && !fails(Mode::fresh)) return true;
  }
  return false;
}

std::string drawn_rounds(const Board& board, bool in_colour) {
  std::string text;
  cli::draw_rounds(board, in_colour, [&](std::string_view part) { text += part; });
  return text;
}

support::Document describe_failure(const SourceFile& source, const Violation& failure,
                                   const std::string& details) {
  const Board& board = *failure.board;
  support::Document document;
  document.say(fmt::format("{} is wrong on this {} board:", source.name, to_text(board.size())));
  document.quote(draw_failure(failure));
  document.quote(details);
  document.say("The right rounds:");
  document.quote(drawn_rounds(board, /*in_colour=*/false), drawn_rounds(board, /*in_colour=*/true));
  document.heading(fmt::format("For the judge's test box (it returns {}):", failure.expected));
  document.quote(
      fmt::format("{}, {}, [{}]", board.rows(), board.columns(), cli::quoted_rows(board)));
  std::string arguments = support::shell_word(source.name);
  for (const std::string& argument : source.arguments)
    arguments += " --solution-arg=" + support::shell_word(argument);
  document.quote(fmt::format("Replay: {} props --solution {} --board {}", support::launcher(),
                             arguments, one_line(board.to_rows())));
  return document;
}

// Finds a board on which the solution is wrong, and reruns it with the full timeout to confirm and
// explain the failure. If the short timeout alone failed it, the search restarts with the full one.
Report search_and_confirm(Solution& solution, const SourceFile& source, const SearchPlan& plan) {
  Report report;
  for (const auto timeout : {short_timeout, full_timeout}) {
    report = search(plan, [&](const Board& board) {
      return violation_in(solution.solve(board, Mode::fresh, timeout(board)), board, source.name);
    });
    if (!report.failure) break;
    const Board board = *report.failure->board;
    const Reply rerun = solution.solve(board, Mode::explain, full_timeout(board));
    const std::optional<Violation> confirmed = violation_in(rerun, board, source.name);
    if (confirmed) report.failure = confirmed;
    report.document = describe_failure(source, *report.failure, rerun.details);
    if (confirmed) break;
    if (report.failure->cause == timed_out) continue;  // The solution was merely slow.
    report.document.summarise(fmt::format(
        "{} is flaky: it passed this board when that was run again, so the replay may pass too. "
        "Look for memory that is not initialised, a clock or a random number.",
        source.name));
    break;
  }
  return report;
}

}  // namespace

Report check_solution(const SourceFile& source, SearchPlan plan) {
  if (plan.only_board && !is_contest_board(*plan.only_board))
    throw std::invalid_argument("--board: a solution takes only full boards of 2 to 30 a side");
  Solution solution(source);
  plan.limits = Limits::contest;
  Report report = search_and_confirm(solution, source, plan);
  if (report.failure) return report;

  const std::string boards = plan.only_board
                                 ? "that board"
                                 : fmt::format("{} boards from seed {}", report.cases, plan.seed);
  report.document.say(fmt::format("Passed: {} is right on {}.", source.name, boards));
  report.keeps_state = !plan.only_board && keeps_state(solution, plan.seed);
  if (report.keeps_state)
    report.document.say(
        "Warning: it goes wrong when it is called again, because globals survive from an earlier "
        "call. The judge starts each case afresh, so it passes there.");
  return report;
}

}  // namespace friends4::props
