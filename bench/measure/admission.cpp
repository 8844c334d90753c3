#include "admission.hpp"

#include <fmt/format.h>

namespace friends4::bench {

bool keep_or_drop(Contender& contender, const std::optional<Series>& series, const Metric& metric) {
  if (!series) {
    contender.drop(Status::absent, "it is listed, but does not run");
  } else if (series->failure) {
    contender.drop(series->skipped ? Status::skipped : Status::failed,
                   series->failure->empty() ? "it fails" : *series->failure);
  } else if (metric.is_counter() && !series->counters.contains(metric.name)) {
    contender.drop(Status::absent, "it has no counter " + metric.name);
  } else if (metric.is_counter()) {
    for (const double value : series->counters.at(metric.name)) {
      if (value >= 0) continue;
      contender.drop(Status::failed, fmt::format("the counter {} is {}", metric.name,
                                                 value < 0 ? "negative" : "not a number"));
    }
  }
  return contender.is_running();
}

void drop_wrong_checksums(Case& task, const Contenders& group,
                          const std::vector<const Series*>& results, const Settings& settings) {
  const std::string& counter = settings.checksum;
  if (counter.empty() || group.size() < 2) return;
  const std::vector<double> answers = mapped(results, [&](const Series* each) {
    return each->counters.contains(counter) ? each->counters.at(counter).back() : NAN;
  });
  // The most credible answer is OLD's or the baseline's, and failing that the most common one.
  const auto credibility = [&](std::size_t index) {
    const auto votes = std::ranges::count(answers, answers[index]);  // NAN gets none.
    const bool is_old = group[index] == &task.contenders.front();
    const bool is_baseline_with_answer = votes > 0 && group[index]->name == settings.baseline;
    return std::pair(task.first_is_reference ? is_old : is_baseline_with_answer, votes);
  };
  std::size_t trusted = 0;
  for (std::size_t index = 1; index < group.size(); ++index) {
    if (credibility(index) > credibility(trusted)) trusted = index;
  }
  if (std::isnan(answers[trusted])) return;

  bool all_compared = true;
  for (std::size_t index = 0; index < group.size(); ++index) {
    if (std::isnan(answers[index])) {
      group[index]->drop(Status::failed,
                         fmt::format("its counter '{}' is missing or not a number", counter));
    } else if (results[index]->iterations != results[trusted]->iterations) {
      all_compared = false;  // Checksums of different iteration counts cannot be compared.
    } else if (answers[index] != answers[trusted]) {
      group[index]->drop(Status::failed,
                         fmt::format("its answers differ from those of {}, by the counter '{}'",
                                     group[trusted]->name, counter));
    }
  }
  task.answers_compared |= all_compared;
}

std::vector<CounterRun> runs_with_counter(const Series& series, const std::string& counter) {
  std::vector<CounterRun> runs;
  if (!series.counters.contains(counter) || !series.has_times()) return runs;
  for (const double value : series.counters.at(counter)) {
    const std::size_t index = runs.size();
    const double time = index < series.times.size() ? series.times[index] : series.time();
    runs.push_back({value, series.iterations, time});
  }
  return runs;
}

Throughput throughput_of(const Series& series) {
  for (const auto& [counter, unit] :
       {std::pair("bytes_per_second", "B"), {"items_per_second", " items"}}) {
    if (series.counters.contains(counter))
      return {median(series.counters.at(counter)) * series.time() / 1e9, unit};
  }
  return {};
}

}  // namespace friends4::bench
