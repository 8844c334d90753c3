// The JSON of `friends4 bench --json`.
#include <algorithm>

#include "formats.hpp"

namespace friends4::bench {
namespace {

constexpr int newest_format = 1;

// Neighbouring slices share their noise, so a run of them counts as one repetition.
std::vector<double> to_repetitions(const std::vector<double>& slices) {
  const std::size_t runs = std::min<std::size_t>(slices.size(), 10);
  std::vector<double> times;
  for (std::size_t run = 0; run < runs; ++run) {
    std::vector<double> part(&slices[run * slices.size() / runs],
                             slices.data() + (run + 1) * slices.size() / runs);
    std::ranges::sort(part);
    if (is_time(part[part.size() / 2])) times.push_back(part[part.size() / 2]);
  }
  return times;
}

}  // namespace

std::vector<Series> read_ranking(const ResultJson& file) {
  if (file.value("format_version", 1.0) > newest_format)
    throw BadResults("a newer friends4 wrote this; upgrade to read it");
  std::vector<Series> all;
  for (const ResultJson& workload : file.at("workloads")) {
    const std::string suffix =
        "/" + workload.at("name").get<std::string>() + "/" + workload.at("size").get<std::string>();
    for (const ResultJson& entry : workload.at("ranking")) {
      all.push_back(
          {entry.at("name").get<std::string>() + suffix, to_repetitions(entry.at("slices"))});
    }
  }
  return all;
}

}  // namespace friends4::bench
