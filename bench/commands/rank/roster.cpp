#include "roster.hpp"

#include <algorithm>

#include "bench/measure/measuring.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

struct Answer {
  std::size_t entrant = 0;
  double iterations = 0;
  double checksum = 0;
};

// A first run lasts some milliseconds. Several times that reaches more inputs.
std::int64_t iterations_to_check(const Samples& first_runs) {
  const std::int64_t fewest = std::ranges::min(mapped(first_runs, iterations_on_each_thread));
  return fewest > 1 ? 16 * fewest : 1;
}

}  // namespace

Roster::Roster(Lineup lineup, ranking::Case blank, Sampler& sampler, Metric metric)
    : lineup_(std::move(lineup)),
      sampler_(sampler),
      metric_(std::move(metric)),
      own_(std::move(blank)) {
  for (const Entrant& each : lineup_.entrants) {
    own_.contenders.push_back({each.name});
    if (!each.side->has(each.benchmark))
      own_.contenders.back().why_unranked = "lacks the benchmark";
  }
  wall_ = own_;
}

void Roster::try_each() {
  const SampleLimits whole = sampler_.limits();
  for (const std::string& benchmark : benchmarks()) {
    whole.throw_if_out_of_time();
    SampleLimits own = whole;
    if (whole.deadline) *own.deadline -= (*whole.deadline - support::Clock::now()) / 2;
    sampler_.set_limits(own);
    try {
      // A side that is put out changes the run of the others, so they run again.
      while (!entrants_of(benchmark).empty() &&
             !admit(benchmark, Samples(sampler_.plain_runs().first_run(benchmark))))
        continue;
    } catch (const OutOfTime&) {
      for (const std::size_t entrant : entrants_of(benchmark))
        put_out(entrant, "a first run took over half of the --seconds that were left");
    }
    sampler_.set_limits(whole);
  }
}

bool Roster::check_answers(const std::string& counter, const std::string& trusted) {
  Samples first_runs;
  for (const std::string& benchmark : benchmarks())
    std::ranges::copy(sampler_.plain_runs().first_run(benchmark), std::back_inserter(first_runs));
  std::vector<Answer> answers;
  for (const std::string& benchmark : benchmarks()) {
    Samples samples;
    do {
      samples = sampler_.take_exactly(benchmark, iterations_to_check(first_runs));
    } while (!admit(benchmark, samples) && !entrants_of(benchmark).empty());
    for (std::size_t side = 0; const std::size_t entrant : entrants_of(benchmark)) {
      const Series& series = *samples[side++].series;
      const bool has_counter = series.counters.contains(counter);
      answers.push_back(
          {entrant, series.iterations, has_counter ? series.counters.at(counter).back() : NAN});
    }
  }
  if (answers.size() < 2) return true;

  const auto standing = [&](const Answer& each) {
    const auto votes = std::ranges::count(answers, each.checksum, &Answer::checksum);
    return std::pair(votes > 0 && lineup_.entrants[each.entrant].name == trusted, votes);
  };
  const Answer right = std::ranges::max(answers, {}, standing);
  if (std::isnan(right.checksum)) return false;
  bool all_compared = true;
  for (const Answer& each : answers) {
    if (each.checksum == right.checksum) continue;
    if (!std::isnan(each.checksum) && each.iterations != right.iterations) {
      all_compared = false;
      continue;
    }
    put_out(each.entrant,
            std::isnan(each.checksum)
                ? fmt::format("its counter '{}' is missing or not a number", counter)
                : fmt::format("its answers differ from those of {}, by the counter '{}'",
                              lineup_.entrants[right.entrant].name, counter),
            /*has_failed=*/true);
  }
  return all_compared;
}

std::size_t Roster::begin(ranking::Round round) {
  own_.rounds.push_back(round);
  wall_.rounds.push_back(round);
  return own_.rounds.size() - 1;
}

bool Roster::record(std::size_t round, const std::string& benchmark, const Samples& samples) {
  if (!admit(benchmark, samples)) return false;
  const bool has_wall_times =
      own_.rounds[round].length != ranking::Round::Length::whole_on_one_core;
  for (std::size_t side = 0; const std::size_t entrant : entrants_of(benchmark)) {
    const Sample& sample = samples[side++];
    const Series costs =
        metric_.is_exact() ? *sample.series : *with_metric(metric_, *sample.with_helpers());
    own_.contenders[entrant].costs[round] = time_of(costs);
    if (has_wall_times)
      wall_.contenders[entrant].costs[round] =
          costs.wall_times.empty() ? time_of(costs) : mean(costs.wall_times);
  }
  return true;
}

std::vector<std::string> Roster::benchmarks() const {
  std::vector<std::string> names = lineup_.benchmarks();
  std::erase_if(names, [&](const std::string& name) { return entrants_of(name).empty(); });
  return names;
}

bool Roster::by_wall_clock() const {
  const auto needs_it = [&](const std::string& name) {
    return sampler_.plain_runs().habits(name).needs_wall_clock();
  };
  return metric_.is_time() && (asks_for_wall_clock_ || std::ranges::any_of(benchmarks(), needs_it));
}

std::vector<std::size_t> Roster::entrants_of(const std::string& benchmark) const {
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < lineup_.entrants.size(); ++number) {
    if (lineup_.entrants[number].benchmark == benchmark &&
        own_.contenders[number].why_unranked.empty())
      numbers.push_back(number);
  }
  return numbers;
}

bool Roster::admit(const std::string& benchmark, const Samples& samples) {
  const std::vector<std::size_t> entrants = entrants_of(benchmark);
  for (std::size_t side = 0; side < entrants.size(); ++side) {
    std::optional<Series> series = samples[side].series;
    if (series && metric_.is_counter()) series = with_metric(metric_, *series);
    if (!series) {
      put_out(entrants[side],
              samples[side].series ? "has no counter " + metric_.name : "does not run");
    } else if (series->failure) {
      put_out(entrants[side], *series->failure, !series->skipped);
    } else {
      asks_for_wall_clock_ |= series->by_wall_clock;
    }
  }
  return entrants_of(benchmark) == entrants;
}

void Roster::put_out(std::size_t entrant, const std::string& reason, bool has_failed) {
  for (ranking::Case* rounds : {&own_, &wall_}) {
    rounds->contenders[entrant].why_unranked = reason.empty() ? "it fails" : reason;
    rounds->contenders[entrant].has_failed = has_failed;
  }
  sampler_.plain_runs().withdraw(lineup_.entrants[entrant].benchmark,
                                 lineup_.entrants[entrant].side);
}

}  // namespace friends4::bench
