// Workloads and sizes as the user names them, one at a time or as a range.
#include <algorithm>

#include "board_flags.hpp"

namespace friends4::bench {

std::vector<Workload> parse_workloads(const std::vector<std::string>& texts) {
  const std::string prefix = "random-";
  std::vector<Workload> workloads;
  const auto add = [&](const Workload& workload) {
    if (std::ranges::count(workloads, workload.name(), &Workload::name) == 0)
      workloads.push_back(workload);
  };
  // Gives 4 for "random-4" or "4", and 0 for "random-AB". Throws if there is no such workload.
  const auto colour_count_of = [&](const std::string& bound) {
    const std::string name = Workload(bound.starts_with(prefix) ? bound : prefix + bound).name();
    return std::atoi(&name[prefix.size()]);
  };
  for (const std::string& text : texts) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos) {
      add(Workload(text));
      continue;
    }
    const int first = text.starts_with(prefix) ? colour_count_of(text.substr(0, dots)) : 0;
    const int last = colour_count_of(text.substr(dots + 2));
    if (first == 0 || last < first)
      throw std::invalid_argument("'" + text + "' is no range of colours, such as random-2..26");
    for (int colours = first; colours <= last; ++colours)
      add(Workload(prefix + std::to_string(colours)));
  }
  return workloads;
}

std::vector<Size> parse_sizes(const std::vector<std::string>& texts) {
  std::vector<Size> sizes;
  for (const std::string& text : texts) {
    const std::size_t dots = text.find("..");
    Size size = parse_size(text.substr(0, dots));
    const Size last = dots == std::string::npos ? size : parse_size(text.substr(dots + 2));
    if (last.rows < size.rows || last.columns < size.columns)
      throw std::invalid_argument("'" + text +
                                  "' is no rising range of sizes, such as 8x8..128x128");
    for (;; size = {std::min(2 * size.rows, last.rows), std::min(2 * size.columns, last.columns)}) {
      if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
      if (size == last) break;
    }
  }
  return sizes;
}

}  // namespace friends4::bench
