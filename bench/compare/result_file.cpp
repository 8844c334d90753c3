#include "compare/result_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace friends4::bench {
namespace {

using Json = nlohmann::json;

constexpr int newest_format = 1;
constexpr int deepest_nesting = 64;

// Windows PowerShell's `>` writes UTF-16. The JSON library refuses what is not a whole character.
std::string to_utf8(std::string_view text) {
  const bool little = text.starts_with("\xFF\xFE");
  if (!little && !text.starts_with("\xFE\xFF")) return std::string(text);
  std::string narrow;
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    const unsigned unit = static_cast<unsigned char>(text[at + (little ? 1 : 0)]) * 256U +
                          static_cast<unsigned char>(text[at + (little ? 0 : 1)]);
    std::array<char, 8> escape{};
    std::snprintf(escape.data(), escape.size(), unit < 0x80 ? "%c" : "\\u%04X", unit);
    narrow += escape.data();
  }
  return narrow;
}

// The library writes bare NaN and Infinity, which JSON lacks. Other text, such as a program's own
// output, may stand round the object. It is blanked, so that errors keep their line numbers.
std::string to_strict_json(std::string text) {
  // The object starts a line; only the first can have a byte order mark or an indent before it.
  const bool first_line = text.find('{') == text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  const std::size_t start = first_line ? text.find('{') : text.find("\n{");
  if (start == std::string::npos)
    throw BadResults("no JSON found; write results with --benchmark_out=FILE");
  std::string strict(std::count(text.begin(), text.begin() + static_cast<long>(start), '\n'), '\n');
  bool in_string = false;
  int depth = 0;
  for (std::string_view rest = std::string_view(text).substr(start); !rest.empty();) {
    std::size_t length = in_string && rest[0] == '\\' ? 2 : 1;
    std::string_view piece = rest.substr(0, length);
    for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (!in_string && rest.starts_with(word)) {
        piece = "null";
        length = word.size();
      }
    }
    if (piece == "\"") in_string = !in_string;
    if (!in_string)
      depth += piece == "[" || piece == "{" ? 1 : piece == "]" || piece == "}" ? -1 : 0;
    if (depth > deepest_nesting) throw BadResults("the JSON nests too deeply to be a result file");
    strict += piece;
    rest.remove_prefix(std::min(length, rest.size()));
    if (depth == 0 && piece == "}" && !rest.starts_with('{') &&
        rest.find("\n{") == std::string_view::npos)
      break;
  }
  if (depth > 0) {
    throw BadResults("the file ends early, at line " +
                     std::to_string(std::ranges::count(strict, '\n') + 1) +
                     ", as after an interrupted run");
  }
  return strict;
}

bool is_time(double time) { return std::isfinite(time) && time > 0; }

double number_or_nan(const Json& row, const char* key) {
  return row.contains(key) && row[key].is_number() ? row[key].get<double>() : NAN;
}

double nanoseconds_of(const Json& row, const std::string& name) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const std::string unit = row.value("time_unit", "ns");
  if (!units.contains(unit)) throw BadResults(name + " has the unknown time unit '" + unit + "'");
  const bool wall = name.find("/real_time") != std::string::npos ||
                    name.find("/manual_time") != std::string::npos;
  return number_or_nan(row, wall || !row.contains("cpu_time") ? "real_time" : "cpu_time") *
         units.at(unit);
}

void add_row(Series& series, const Json& row) {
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

std::vector<Series> read_google_benchmark(const Json& rows) {
  std::vector<Series> all;
  std::map<std::string, std::size_t> places;
  for (const Json& row : rows) {
    const std::string aggregate = row.value("aggregate_name", "");
    if (aggregate == "BigO" || aggregate == "RMS") continue;
    const std::string name = row.at(row.contains("run_name") ? "run_name" : "name");
    if (places.emplace(name, all.size()).second) all.push_back({name});
    add_row(all[places[name]], row);
  }
  return all;
}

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

std::vector<Series> read_ranking(const Json& file) {
  if (file.value("format_version", 1.0) > newest_format)
    throw BadResults("a newer friends4 wrote this; upgrade to read it");
  std::vector<Series> all;
  for (const Json& workload : file.at("workloads")) {
    const std::string suffix =
        "/" + workload.at("name").get<std::string>() + "/" + workload.at("size").get<std::string>();
    for (const Json& entry : workload.at("ranking")) {
      all.push_back(
          {entry.at("name").get<std::string>() + suffix, to_repetitions(entry.at("slices"))});
    }
  }
  return all;
}

Results read_json(const Json& file) {
  Results results;
  if (file.contains("workloads")) {
    results.series = read_ranking(file);
  } else if (file.value("format", "").starts_with("friends4") || !file.contains("benchmarks")) {
    throw BadResults("it holds no timings of Google Benchmark or of friends4 bench");
  } else {
    results.series = read_google_benchmark(file["benchmarks"]);
  }
  for (Series& series : results.series) {
    if (series.times.empty() && !series.aggregates && !series.failure)
      series.failure = "it has no valid time";
  }
  const Json context = file.value("context", Json::object());
  for (const auto& item : context.items()) {
    results.context[item.key()] =
        item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
  }
  return results;
}

}  // namespace

const Series* Results::find(std::string_view name) const {
  const auto found = std::ranges::find(series, name, &Series::name);
  return found == series.end() ? nullptr : &*found;
}

Results parse_results(std::string_view text) {
  try {
    return read_json(Json::parse(to_strict_json(to_utf8(text))));
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw BadResults("not a result file: " + message.substr(message.find("] ") + 2));
  }
}

}  // namespace friends4::bench
