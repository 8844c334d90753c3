#include "isolation.hpp"

#include "core/support/files.hpp"
#include "core/support/process/process.hpp"

namespace friends4::props {
namespace {

constexpr support::Seconds board_timeout(10);

// Runs `check` in a child process, which sends any violation back on stdout, with a NUL after each
// field. A crash or a hang is blamed on `subject`.
std::optional<Violation> run_in_child(const std::string& subject,
                                      const std::function<std::optional<Violation>()>& check) {
  const auto print_violation = [&] {
    if (const auto broken = check()) {
      for (const std::string& field :
           {broken->law, broken->subject, broken->expected, broken->got, broken->details})
        support::write_stdout(field + '\0');
    }
    return std::fflush(stdout);
  };
  const support::Exit exit =
      support::Process(print_violation, child_memory_limit).finish(board_timeout);
  if (!exit.succeeded())
    return Violation{"it neither crashes nor hangs", subject, "an answer",
                     "the process " + exit.describe()};
  if (exit.out.empty()) return std::nullopt;
  std::vector<std::string> fields = support::split(exit.out, '\0');
  fields.resize(5);  // There are fewer if the output is only a kernel's own printing.
  return Violation{fields[0], fields[1], fields[2], fields[3], fields[4]};
}

}  // namespace

std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            std::span<long> passes_per_law, const Board& board) {
  const std::string whole_library = "the library";
  std::optional<Violation> broken = run_in_child(whole_library, [&] {
    std::optional<Violation> found = check_laws(solvers, board, passes_per_law);
    if (!found) found = check_interface(board);
    return found ? found : check_batch(board);
  });
  if (!broken || broken->subject != whole_library) return broken;
  // No solver was named, as after a crash. Try each alone to find the one that is at fault.
  for (const Representation& solver : solvers) {
    const auto check_alone = [&] { return check_laws({&solver, 1}, board); };
    if (auto broken_alone = run_in_child(solver.name, check_alone)) return broken_alone;
  }
  return broken;
}

}  // namespace friends4::props
