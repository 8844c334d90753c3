#include <algorithm>
#include <set>

#include "formats.hpp"

namespace friends4::bench {
namespace {

// These three read a field. They check its type, since a user's counter may have a field's name.
bool flag(const ResultJson& row, const char* key) { return row.contains(key) && row[key] == true; }

std::string text(const ResultJson& row, const char* key, const std::string& fallback = "") {
  return row.contains(key) && row[key].is_string() ? row[key].get<std::string>() : fallback;
}

double number(const ResultJson& row, const char* key, double fallback = NAN) {
  return row.contains(key) && row[key].is_number() ? row[key].get<double>() : fallback;
}

struct Row {
  const ResultJson* fields;
  std::string aggregate;  // Such as "mean", or empty for a repetition.

  [[nodiscard]] double nanoseconds(const char* clock) const {
    static const std::map<std::string, double> units{
        {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const std::string unit = text(*fields, "time_unit", "ns");
    if (!units.contains(unit))
      throw BadResults(text(*fields, "name") + " has the unknown time unit '" + unit + "'");
    if (fields->contains(clock) && (*fields)[clock].is_string())
      throw BadResults(text(*fields, "name") + " has its " + clock + " in quotes; take them off");
    return number(*fields, clock) * units.at(unit);
  }
  /// Whether the row says how much the times vary, so that it is not a time itself.
  [[nodiscard]] bool is_spread() const {
    return aggregate == "stddev" || aggregate == "cv" ||
           text(*fields, "aggregate_unit") == "percentage";
  }
};

// Old files mark an aggregate only by a suffix, as in "sort_mean". Returns "mean" for that, but ""
// if there is no row "sort" or "sort_stddev", since the suffix is then part of a benchmark's name.
std::string aggregate_by_suffix(const std::string& name, const std::set<std::string>& names) {
  const std::size_t underscore = name.rfind('_');
  if (underscore == std::string::npos) return "";
  const std::string stem = name.substr(0, underscore);
  std::string suffix = name.substr(underscore + 1);
  if (suffix == "BigO" || suffix == "RMS") return suffix;
  const bool is_statistic =
      suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
  return is_statistic && (names.contains(stem) || names.contains(stem + "_stddev")) ? suffix : "";
}

// Appends the row's user counters, which are all its numbers but Google Benchmark's own fields.
void add_counters(Series& series, const ResultJson& fields) {
  static const std::set<std::string> standard_fields{"family_index", "per_family_instance_index",
                                                     "repetitions",  "repetition_index",
                                                     "threads",      "iterations",
                                                     "real_time",    "cpu_time"};
  for (const auto& field : fields.items()) {
    const bool was_not_finite = field.value().is_null();  // to_strict_json turns NaN into null.
    if ((field.value().is_number() || was_not_finite) && !standard_fields.contains(field.key()))
      series.counters[field.key()].push_back(number(fields, field.key().c_str()));
  }
}

// Combines the rows of one benchmark: its errors, its repetitions and its aggregates. If there is
// no "mean" row, the first other aggregate that is a time, such as the median, stands in for it.
Series to_series(const std::string& name, const std::vector<Row>& rows) {
  const auto lacks_cpu_time = [](const Row& row) {
    return !row.is_spread() && !is_valid_time(row.nanoseconds("cpu_time"));
  };
  Series series{name};
  series.by_wall_clock = asks_for_wall_clock(name) || std::ranges::any_of(rows, lacks_cpu_time);
  for (const Row& row : rows) {
    const ResultJson& fields = *row.fields;
    const double time = row.nanoseconds(series.by_wall_clock ? "real_time" : "cpu_time");
    if (flag(fields, "error_occurred") || flag(fields, "skipped")) {
      series.skipped = flag(fields, "skipped");
      series.failure =
          text(fields, series.skipped ? "skip_message" : "error_message", "no message");
    } else if (row.aggregate.empty()) {
      if (is_valid_time(time)) series.times.push_back(time);
      if (is_valid_time(row.nanoseconds("real_time")))
        series.wall_times.push_back(row.nanoseconds("real_time"));
      series.iterations = std::max(number(fields, "iterations", 1), 1.0);
      add_counters(series, fields);
    } else if (!row.is_spread() && is_valid_time(time) &&
               (row.aggregate == "mean" || !series.aggregates)) {
      series.aggregates = Summary{.mean = time, .count = 1};
      if (series.times.empty() && row.aggregate == "mean") add_counters(series, fields);
    } else if (row.aggregate == "stddev" && series.aggregates && std::isfinite(time)) {
      series.aggregates->deviation = time;
      // In old files, an aggregate's "iterations" is the number of repetitions.
      series.aggregates->count = number(fields, "repetitions", number(fields, "iterations", 1));
    }
  }
  return series;
}

}  // namespace

std::vector<Series> read_google_benchmark(const ResultJson& rows) {
  std::set<std::string> row_names;
  for (const ResultJson& row : rows) row_names.insert(text(row, "name"));
  using Indices = std::pair<double, double>;  // These tell apart benchmarks of the same name.
  std::map<std::string, std::map<Indices, std::vector<Row>>> by_name;
  std::vector<std::string> names;  // In the order in which they first appear.
  for (const ResultJson& row : rows) {
    std::string name = row.at(text(row, "run_name").empty() ? "name" : "run_name");
    const std::string run_type = text(row, "run_type");
    std::string aggregate = text(row, "aggregate_name", run_type == "aggregate" ? "other" : "");
    if (run_type.empty()) {  // An old file.
      aggregate = aggregate_by_suffix(name, row_names);
      if (!aggregate.empty()) name.resize(name.rfind('_'));
    }
    if (aggregate == "BigO" || aggregate == "RMS") continue;  // These rows hold no times.
    if (!by_name.contains(name)) names.push_back(name);
    const Indices indices(number(row, "family_index", 0),
                          number(row, "per_family_instance_index", 0));
    by_name[name][indices].push_back({&row, aggregate});
  }
  std::vector<Series> all;
  for (const std::string& name : names) {
    for (const auto& [indices, its_rows] : by_name[name]) all.push_back(to_series(name, its_rows));
  }
  return all;
}

}  // namespace friends4::bench
