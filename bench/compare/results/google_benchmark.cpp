// The rows of Google Benchmark's JSON.
#include <algorithm>

#include "formats.hpp"

namespace friends4::bench {
namespace {

double number_or_nan(const ResultJson& row, const char* key) {
  return row.contains(key) && row[key].is_number() ? row[key].get<double>() : NAN;
}

double nanoseconds_of(const ResultJson& row, const std::string& name) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const std::string unit = row.value("time_unit", "ns");
  if (!units.contains(unit)) throw BadResults(name + " has the unknown time unit '" + unit + "'");
  const bool wall = name.find("/real_time") != std::string::npos ||
                    name.find("/manual_time") != std::string::npos;
  return number_or_nan(row, wall || !row.contains("cpu_time") ? "real_time" : "cpu_time") *
         units.at(unit);
}

void add_row(Series& series, const ResultJson& row) {
  const double time = nanoseconds_of(row, series.name);
  if (row.value("error_occurred", false) || row.value("skipped", false)) {
    series.skipped = row.value("skipped", false);
    series.failure = row.value(series.skipped ? "skip_message" : "error_message", "no message");
  } else if (row.value("run_type", "iteration") != "aggregate") {
    if (is_time(time)) series.times.push_back(time);
    series.iterations = std::max(row.value("iterations", 1.0), 1.0);
  } else if (row.value("aggregate_name", "") == "mean" && is_time(time)) {
    series.aggregates = {.mean = time};
  } else if (row.value("aggregate_name", "") == "stddev" && series.aggregates &&
             std::isfinite(time)) {
    series.aggregates->deviation = time;
    series.aggregates->repetitions = row.value("repetitions", row.value("iterations", 1.0));
  }
}

}  // namespace

std::vector<Series> read_google_benchmark(const ResultJson& rows) {
  std::vector<Series> all;
  std::map<std::string, std::size_t> places;
  for (const ResultJson& row : rows) {
    const std::string aggregate = row.value("aggregate_name", "");
    if (aggregate == "BigO" || aggregate == "RMS") continue;
    const std::string name = row.at(row.contains("run_name") ? "run_name" : "name");
    if (places.emplace(name, all.size()).second) all.push_back({name});
    add_row(all[places[name]], row);
  }
  return all;
}

}  // namespace friends4::bench
