// Reads the rows of Google Benchmark's JSON.
#include <algorithm>
#include <set>

#include "formats.hpp"

namespace friends4::bench {
namespace {

// A user's counter may have the name of a field that the row lacks. Counters are always numbers.
bool flag(const ResultJson& row, const char* key) { return row.contains(key) && row[key] == true; }

std::string text(const ResultJson& row, const char* key, const std::string& fallback = "") {
  return row.contains(key) && row[key].is_string() ? row[key].get<std::string>() : fallback;
}

double number(const ResultJson& row, const char* key, double fallback = NAN) {
  return row.contains(key) && row[key].is_number() ? row[key].get<double>() : fallback;
}

struct Row {
  const ResultJson* fields;
  std::string aggregate;  // Empty for a repetition.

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
  [[nodiscard]] bool is_spread() const {
    return aggregate == "stddev" || aggregate == "cv" ||
           text(*fields, "aggregate_unit") == "percentage";
  }
};

// Older files mark an aggregate only by the end of its name. Returns that ending, or "" for none.
std::string older_aggregate(const std::string& name, const std::set<std::string>& names) {
  const std::size_t mark = name.rfind('_');
  if (mark == std::string::npos) return "";
  const std::string stem = name.substr(0, mark);
  const std::string ending = name.substr(mark + 1);
  const bool of_repetitions =
      ending == "mean" || ending == "median" || ending == "stddev" || ending == "cv";
  const bool known = of_repetitions ? names.contains(stem) || names.contains(stem + "_stddev")
                                    : ending == "BigO" || ending == "RMS";
  return known ? ending : "";
}

// A counter is any number that is not one of the library's own fields.
void add_counters(Series& series, const ResultJson& fields) {
  static const std::set<std::string> own_fields{"family_index", "per_family_instance_index",
                                                "repetitions",  "repetition_index",
                                                "threads",      "iterations",
                                                "real_time",    "cpu_time"};
  for (const auto& field : fields.items()) {
    const bool was_not_finite = field.value().is_null();
    if ((field.value().is_number() || was_not_finite) && !own_fields.contains(field.key()))
      series.counters[field.key()].push_back(number(fields, field.key().c_str()));
  }
}

// Combines the rows of one benchmark. Of its aggregates the mean is preferred, but any will do.
Series to_series(const std::string& name, const std::vector<Row>& rows) {
  const auto lacks_cpu_time = [](const Row& row) {
    return !row.is_spread() && !is_time(row.nanoseconds("cpu_time"));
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
      if (is_time(time)) series.times.push_back(time);
      if (is_time(row.nanoseconds("real_time")))
        series.wall_times.push_back(row.nanoseconds("real_time"));
      series.iterations = std::max(number(fields, "iterations", 1), 1.0);
      add_counters(series, fields);
    } else if (!row.is_spread() && is_time(time) &&
               (row.aggregate == "mean" || !series.aggregates)) {
      series.aggregates = Summary{.mean = time, .count = 1};
      if (series.times.empty() && row.aggregate == "mean") add_counters(series, fields);
    } else if (row.aggregate == "stddev" && series.aggregates && std::isfinite(time)) {
      series.aggregates->deviation = time;
      series.aggregates->count = number(fields, "repetitions", number(fields, "iterations", 1));
    }
  }
  return series;
}

}  // namespace

std::vector<Series> read_google_benchmark(const ResultJson& rows) {
  std::set<std::string> row_names;
  for (const ResultJson& row : rows) row_names.insert(text(row, "name"));
  // Benchmarks of one name differ in their place among those that were registered.
  std::map<std::string, std::map<std::pair<double, double>, std::vector<Row>>> by_name;
  std::vector<std::string> names;
  for (const ResultJson& row : rows) {
    std::string name = row.at(text(row, "run_name").empty() ? "name" : "run_name");
    std::string aggregate =
        text(row, "aggregate_name", text(row, "run_type") == "aggregate" ? "other" : "");
    const bool is_older = text(row, "run_type").empty();
    if (is_older) aggregate = older_aggregate(name, row_names);
    if (is_older && !aggregate.empty()) name.resize(name.rfind('_'));
    if (aggregate == "BigO" || aggregate == "RMS") continue;
    if (!by_name.contains(name)) names.push_back(name);
    by_name[name][{number(row, "family_index", 0), number(row, "per_family_instance_index", 0)}]
        .push_back({&row, aggregate});
  }
  std::vector<Series> all;
  for (const std::string& name : names) {
    for (const auto& place : by_name[name]) all.push_back(to_series(name, place.second));
  }
  return all;
}

}  // namespace friends4::bench
