// For `bench compare`. After "ready" on descriptor 4, each line on descriptor 3 asks for a sample:
//
//     NAME FIRST_BOARD COUNT CORE   ->   CPU_NS WALL_NS CHECKSUM, or "unknown", or what failed
//
// Stored builds speak this to later versions of friends4, so it may only grow at the ends of lines.
#include <cstdio>
#include <fstream>

#include "bench/suite/timed_loop.hpp"
#include "core/support/process/cores.hpp"
#include "suite.hpp"

namespace friends4::bench {

int serve_samples() {
  const std::vector<Benchmark> all = suite();
  const std::vector<int> all_cores = support::usable_cores();
  std::ifstream requests("/dev/fd/3");
  dprintf(4, "ready\n");
  std::string name;
  std::size_t first = 0;
  std::int64_t count = 0;
  for (int core = 0; requests >> name >> first >> count >> core; requests.ignore(4096, '\n')) {
    const auto found =
        std::ranges::find(all, name.substr(0, name.find("/real_time")), &Benchmark::name);
    if (found == all.end()) {
      dprintf(4, "unknown\n");
      continue;
    }
    support::pin_to(core < 0 ? all_cores : std::vector{core});
    std::int64_t checksum = 0;
    const Slice slice =
        time_slice(count, [&](benchmark::State& state) { checksum = found->time(state, first); });
    if (take_wrong_answer()) {
      dprintf(4, "its answers differ from those of friends4::solve\n");
    } else {
      dprintf(4, "%.4f %.4f %ld\n", slice.cpu_nanoseconds, slice.wall_nanoseconds, checksum);
    }
  }
  return 0;
}

}  // namespace friends4::bench
