#include <future>

#include "mutants.hpp"

namespace friends4::props {

std::optional<support::Exit> run_unless_it_hangs(const support::Command& check,
                                                 const support::Command& original,
                                                 support::Seconds usual_time) {
  struct Hang {};  // Stops the waiting in `finish`, which polls `throw_if_hung`.
  const auto overdue = support::Clock::now() + 2 * usual_time;
  std::future<void> original_runs;
  const auto throw_if_hung = [&](const support::Exit& /*so_far*/) {
    if (support::Clock::now() < overdue) return;
    if (!original_runs.valid()) {
      original_runs = std::async(std::launch::async, [&] {
        for (int run = 0; run < 2; ++run) support::run(original);
      });
    }
    if (original_runs.wait_for(support::Seconds(0)) != std::future_status::ready) return;
    original_runs.get();  // Rethrows any error.
    throw Hang();
  };
  try {
    return support::Process(check).finish(support::tool_timeout, throw_if_hung);
  } catch (const Hang&) {
    return std::nullopt;
  }
}

}  // namespace friends4::props
