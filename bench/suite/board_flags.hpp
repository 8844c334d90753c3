// --workload, --size and --boards, which friends4-benchmarks and friends4 bench both take.
#pragma once

#include <friends4/friends4.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace friends4::bench {

struct BoardFlags {
  std::vector<std::string> workloads = {};
  std::vector<std::string> sizes = {};
  std::string file = {};

  [[nodiscard]] bool empty() const { return workloads.empty() && sizes.empty() && file.empty(); }
};

/// Removes the flags from `arguments`, where each is written as "--size 8x8" or "--size=8x8".
inline BoardFlags take_board_flags(std::vector<std::string>& arguments) {
  BoardFlags flags;
  const std::vector<std::string> all = std::exchange(arguments, {});
  for (auto next = all.begin(); next != all.end();) {
    const std::string& argument = *next++;
    const std::string flag = argument.substr(0, argument.find('='));
    const auto take_value = [&] {
      std::string value = flag == argument ? "" : argument.substr(flag.size() + 1);
      if (flag == argument && next != all.end()) value = *next++;
      if (value.empty()) throw std::invalid_argument(flag + " needs a value");
      return value;
    };
    if (flag == "--workload") {
      flags.workloads.push_back(take_value());
    } else if (flag == "--size") {
      flags.sizes.push_back(take_value());
    } else if (flag == "--boards") {
      if (!flags.file.empty()) throw std::invalid_argument("--boards takes one file");
      flags.file = take_value();
    } else {
      arguments.push_back(argument);
    }
  }
  return flags;
}

/// "random-2..5" stands for 2, 3, 4 and 5 colours. A workload that is named twice comes once.
inline std::vector<Workload> parse_workloads(const std::vector<std::string>& texts) {
  const std::string stem = "random-";
  std::vector<Workload> workloads;
  const auto add = [&](const Workload& workload) {
    if (std::ranges::count(workloads, workload.name(), &Workload::name) == 0)
      workloads.push_back(workload);
  };
  const auto colours_of = [&](const std::string& end) {
    const std::string name = Workload(end.starts_with(stem) ? end : stem + end).name();
    return std::atoi(&name[stem.size()]);
  };
  for (const std::string& text : texts) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos) {
      add(Workload(text));
      continue;
    }
    const int first = text.starts_with(stem) ? colours_of(text.substr(0, dots)) : 0;
    const int last = colours_of(text.substr(dots + 2));
    if (first == 0 || last < first)
      throw std::invalid_argument("'" + text + "' is no range of colours, such as random-2..26");
    for (int colours = first; colours <= last; ++colours)
      add(Workload(stem + std::to_string(colours)));
  }
  return workloads;
}

/// In "8x8..100x100" each side doubles until it reaches its end.
inline std::vector<Size> parse_sizes(const std::vector<std::string>& texts) {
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

struct GeneratedBoards {
  Workload workload;
  Size size;
};

/// Returns each workload at each size. The default workloads are left out if there is a file.
inline std::vector<GeneratedBoards> boards_to_generate(const BoardFlags& flags) {
  if (!flags.file.empty() && flags.workloads.empty()) {
    if (flags.sizes.empty()) return {};
    throw std::invalid_argument("beside --boards, --size needs a --workload");
  }
  const std::vector<Workload> workloads =
      flags.workloads.empty() ? default_workloads() : parse_workloads(flags.workloads);
  std::vector<GeneratedBoards> all;
  for (const Size size :
       flags.sizes.empty() ? std::vector{Size{30, 30}} : parse_sizes(flags.sizes)) {
    for (const Workload& workload : workloads) all.push_back({workload, size});
  }
  return all;
}

}  // namespace friends4::bench
