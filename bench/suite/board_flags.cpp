#include "board_flags.hpp"

#include <utility>

namespace friends4::bench {

BoardFlags take_board_flags(std::vector<std::string>& arguments) {
  BoardFlags flags;
  const std::vector<std::string> all = std::exchange(arguments, {});
  for (auto next = all.begin(); next != all.end();) {
    const std::string& argument = *next++;
    const std::string flag = argument.substr(0, argument.find('='));
    const auto take_value = [&] {
      const bool has_equals = flag != argument;
      std::string value = has_equals ? argument.substr(flag.size() + 1) : "";
      if (!has_equals && next != all.end()) value = *next++;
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

std::vector<GeneratedBoards> boards_to_generate(const BoardFlags& flags) {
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
