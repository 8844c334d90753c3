#include "ranking.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace friends4::bench {
namespace {

// A process's memory layout moves a contender by a percent or two, which slices cannot show.
const double tie_margin = std::log(1.03);
// A percentile rests on a few boards, and has no interval.
const double tail_tie_margin = std::log(1.1);

Entry to_entry(const Timing& timing) {
  std::vector<double> slices;
  for (const auto& slice : timing.ns_per_board) slices.push_back(slice.second);
  Estimate time = median_interval(slices, 0.05);
  time.low = std::max(time.low, std::ranges::min(slices));
  time.high = std::min(time.high, std::ranges::max(slices));
  return {timing, time};
}

const Entry* find_entry(const GroupRanking& ranking, std::string_view name) {
  const auto found = std::ranges::find_if(
      ranking.entries, [&](const Entry& entry) { return entry.timing.name == name; });
  return found == ranking.entries.end() ? nullptr : &*found;
}

double figure_of(const Entry& entry, Criterion criterion) {
  if (criterion == Criterion::mean) return entry.ns_per_board.value;
  if (criterion == Criterion::p99) return entry.timing.tail.p99();
  return static_cast<double>(entry.timing.memory.peak_bytes + 1);  // Zero has no logarithm.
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

/// A contender that ran on every group. Its figures are means of logarithms.
struct Candidate {
  std::string name;
  std::vector<const Entry*> entries = {};
  double figure = 0;
  double time = 0;
};

std::vector<Candidate> candidates_best_first(const std::vector<const GroupRanking*>& groups,
                                             Criterion criterion) {
  const auto count = static_cast<double>(groups.size());
  std::vector<Candidate> candidates;
  for (const Entry& first : groups.front()->entries) {
    Candidate candidate{first.timing.name};
    for (const GroupRanking* group : groups) {
      const Entry* const entry = find_entry(*group, candidate.name);
      if (entry == nullptr) break;
      candidate.entries.push_back(entry);
      candidate.figure += std::log(figure_of(*entry, criterion)) / count;
      candidate.time += std::log(entry->ns_per_board.value) / count;
    }
    if (candidate.entries.size() == groups.size()) candidates.push_back(candidate);
  }
  if (candidates.empty()) throw std::runtime_error("no representation could run on these boards");
  std::ranges::stable_sort(candidates, {},
                           [](const Candidate& each) { return std::pair(each.figure, each.time); });
  return candidates;
}

bool is_tied(const Candidate& leader, const Candidate& rival, Criterion criterion) {
  if (criterion == Criterion::p99) return rival.figure - leader.figure < tail_tie_margin;
  if (criterion == Criterion::memory) return rival.figure <= leader.figure;
  std::vector<double> leads(leader.entries.size());
  for (std::size_t group = 0; group < leads.size(); ++group)
    leads[group] = least_lead(*leader.entries[group], *rival.entries[group]);
  return mean(leads) < tie_margin;
}

Pick pick_by(Criterion criterion, const std::vector<const GroupRanking*>& groups) {
  std::vector<Candidate> candidates = candidates_best_first(groups, criterion);
  if (candidates.size() > 1 && candidates[0].name == "auto" &&
      candidates[1].figure - candidates[0].figure < tie_margin &&
      candidates[1].time - candidates[0].time < tie_margin &&
      is_tied(candidates[0], candidates[1], criterion))
    std::swap(candidates[0], candidates[1]);

  const Candidate& best = candidates.front();
  Pick pick{best.name};
  for (const Candidate& rival : candidates) {
    if (&rival != &best && is_tied(best, rival, criterion)) pick.tied.push_back(rival.name);
    if (rival.name == baseline_name) pick.speedup = std::exp(rival.time - best.time);
  }
  return pick;
}

Picks picks_among(const std::vector<const GroupRanking*>& groups) {
  Picks picks;
  for (const auto& criterion : criterion_names)
    picks[criterion.first] = pick_by(criterion.first, groups);
  return picks;
}

GroupRanking rank_one(const GroupTimings& race) {
  GroupRanking ranking{race.group};
  for (const Timing& timing : race.timings) {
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
  if (ranking.entries.empty())
    throw std::runtime_error(race.group.size + ": " + ranking.unranked.front().name + " " +
                             ranking.unranked.front().why_unranked);
  ranking.picks = picks_among({&ranking});
  return ranking;
}

}  // namespace

Ranking rank(const std::vector<GroupTimings>& groups) {
  Ranking ranking;
  for (const GroupTimings& group : groups) ranking.groups.push_back(rank_one(group));
  std::vector<const GroupRanking*> wholes;
  for (const GroupRanking& each : ranking.groups) {
    if (!each.group.part) wholes.push_back(&each);
  }
  ranking.overall = picks_among(wholes);
  return ranking;
}

}  // namespace friends4::bench
