#include "enumeration.hpp"

#include <atomic>
#include <list>

#include "core/support/process/cores.hpp"
#include "core/support/process/process.hpp"
#include "core/support/terminal.hpp"
#include "isolation.hpp"

namespace friends4::props {
namespace {

/// The number that a child is checking, which the parent can read even after the child crashes.
struct alignas(64) CurrentNumber {  // A cache line each, against false sharing.
  std::atomic<std::size_t> number;
};

}  // namespace

std::optional<std::size_t> find_failing_number(std::string_view label, std::size_t count,
                                               const std::function<bool(std::size_t)>& passes,
                                               support::Shard shard) {
  const std::size_t cores = support::usable_cores().size();
  const auto current_of_child = share_with_children<CurrentNumber>(cores);
  const auto any_failed = share_with_children<std::atomic<bool>>(1);
  std::list<support::Process> children;
  for (std::size_t child = 0; child < cores; ++child) {
    // The shard's numbers are dealt out to the children in turn.
    const auto check_share = [&] {
      for (std::size_t number = shard.first + child * shard.count; number < count && !any_failed[0];
           number += cores * shard.count) {
        current_of_child[child].number = number;
        if (passes(number)) continue;
        any_failed[0] = true;
        return EXIT_FAILURE;
      }
      return EXIT_SUCCESS;
    };
    children.emplace_back(check_share, child_memory_limit);
  }

  support::Progress progress;
  for (std::size_t child = 0; support::Process & process : children) {
    const std::atomic<std::size_t>& number = current_of_child[child++].number;
    const auto show_progress = [&](const support::Exit& /*so_far*/) {
      progress.show(static_cast<double>(number) / static_cast<double>(count), label);
    };
    if (!process.finish(support::tool_timeout, show_progress).succeeded()) return number.load();
  }
  return std::nullopt;
}

}  // namespace friends4::props
