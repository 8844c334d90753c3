#include "enumeration.hpp"

#include <atomic>
#include <list>

#include "core/support/process/cores.hpp"
#include "core/support/process/process.hpp"
#include "core/support/terminal.hpp"
#include "isolation.hpp"

namespace friends4::props {
namespace {

/// The number that a worker is checking. Each has its own cache line.
struct alignas(64) NumberInHand {
  std::atomic<std::size_t> number;
};

}  // namespace

std::optional<std::size_t> find_failing_number(std::string_view label, std::size_t count,
                                               const std::function<bool(std::size_t)>& passes,
                                               support::Shard shard) {
  const std::size_t cores = support::usable_cores().size();
  const auto in_hand = share_with_children<NumberInHand>(cores);
  const auto found = share_with_children<std::atomic<bool>>(1);
  std::list<support::Process> workers;
  for (std::size_t worker = 0; worker < cores; ++worker) {
    const auto check_share = [&] {
      for (std::size_t number = shard.first + worker * shard.count; number < count && !found[0];
           number += cores * shard.count) {
        in_hand[worker].number = number;
        if (passes(number)) continue;
        found[0] = true;
        return 1;
      }
      return 0;
    };
    workers.emplace_back(check_share, child_memory_limit);
  }

  support::Progress progress;
  const NumberInHand* own = in_hand.get();
  const auto show_progress = [&](const support::Exit& /*so_far*/) {
    progress.show(static_cast<double>(own->number) / static_cast<double>(count), label);
  };
  for (support::Process& worker : workers) {
    if (!worker.finish(support::tool_timeout, show_progress).succeeded()) return own->number;
    ++own;
  }
  return std::nullopt;
}

}  // namespace friends4::props
