#include "ranking.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace friends4::bench {
namespace {

// A process's memory layout moves a contender by a percent or two, which slices cannot show.
constexpr double tie_margin = 1.03;

Entry to_entry(const Timing& timing) {
  std::vector<double> slices;
  for (const auto& slice : timing.ns_per_board) slices.push_back(slice.second);
  Estimate time = median_interval(slices, 0.05);
  time.low = std::max(time.low, std::ranges::min(slices));
  time.high = std::min(time.high, std::ranges::max(slices));
  return {timing, time};
}

const Entry* find_entry(const WorkloadRanking& workload, std::string_view name) {
  const auto found = std::ranges::find_if(
      workload.entries, [&](const Entry& entry) { return entry.timing.name == name; });
  return found == workload.entries.end() ? nullptr : &*found;
}

// The least by which `rival` may be slower, as a logarithm. Ratios within a pass cancel its noise.
double least_lead(const Entry& leader, const Entry& rival) {
  std::vector<double> ratios;
  for (const auto& [pass, time] : leader.timing.ns_per_board) {
    const auto other = rival.timing.ns_per_board.find(pass);
    if (other != rival.timing.ns_per_board.end()) ratios.push_back(std::log(other->second / time));
  }
  const double paired = ratios.empty() ? NAN : median_interval(ratios, 0.01).low;
  return std::isfinite(paired) ? paired
                               : std::log(rival.ns_per_board.low / leader.ns_per_board.high);
}

Pick pick_among(std::span<const WorkloadRanking> workloads, bool with_auto) {
  const auto average = [&](auto logarithm) {
    std::vector<double> values;
    for (const WorkloadRanking& workload : workloads) values.push_back(logarithm(workload));
    return mean(values);
  };
  std::map<std::string, double> log_times;
  for (const Entry& entry : workloads.front().entries) {
    const std::string& name = entry.timing.name;
    const auto ran = [&](const WorkloadRanking& workload) {
      return find_entry(workload, name) != nullptr;
    };
    const bool passed_over = name == "auto" && !with_auto && workloads.front().entries.size() > 1;
    if (passed_over || !std::ranges::all_of(workloads, ran)) continue;
    log_times[name] = average([&](const WorkloadRanking& workload) {
      return std::log(find_entry(workload, name)->ns_per_board.value);
    });
  }
  if (log_times.empty()) throw std::runtime_error("no representation could run on these boards");

  const auto best =
      *std::ranges::min_element(log_times, {}, [](const auto& each) { return each.second; });
  Pick pick{best.first};
  for (const auto& rival : log_times) {
    const double lead = average([&](const WorkloadRanking& workload) {
      return least_lead(*find_entry(workload, best.first), *find_entry(workload, rival.first));
    });
    if (rival.first != best.first && lead < std::log(tie_margin)) pick.tied.push_back(rival.first);
    if (rival.first == baseline_name) pick.speedup = std::exp(rival.second - best.second);
  }
  return pick;
}

WorkloadRanking rank_one(const WorkloadTimings& workload) {
  WorkloadRanking ranking{workload.name, workload.size};
  for (const Timing& timing : workload.timings) {
    if (timing.ns_per_board.empty()) {
      ranking.unranked.push_back(timing);
    } else {
      ranking.entries.push_back(to_entry(timing));
    }
  }
  std::ranges::stable_sort(ranking.entries, {},
                           [](const Entry& entry) { return entry.ns_per_board.value; });
  if (const Entry* const baseline = find_entry(ranking, baseline_name)) {
    for (Entry& entry : ranking.entries)
      entry.speedup = baseline->ns_per_board.value / entry.ns_per_board.value;
  }
  ranking.part = workload.part;
  if (ranking.entries.empty())
    throw std::runtime_error(workload.size + ": " + ranking.unranked.front().name + " " +
                             ranking.unranked.front().why_unranked);
  ranking.pick = pick_among({&ranking, 1}, false);
  return ranking;
}

}  // namespace

Ranking rank(const std::vector<WorkloadTimings>& workloads) {
  Ranking ranking;
  for (const WorkloadTimings& workload : workloads) ranking.workloads.push_back(rank_one(workload));
  const WorkloadRanking& first = ranking.workloads.front();
  const bool with_auto = std::ranges::any_of(ranking.workloads, [&](const WorkloadRanking& each) {
    return each.size != first.size && each.pick.name != first.pick.name;
  });
  const bool in_parts = ranking.workloads.back().part;
  ranking.overall = pick_among({&first, in_parts ? 1 : workloads.size()}, with_auto);
  if (in_parts) ranking.workloads.front().pick = ranking.overall;
  return ranking;
}

}  // namespace friends4::bench
