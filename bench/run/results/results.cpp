#include <algorithm>

#include "core/support/encoding.hpp"
#include "core/support/json_file.hpp"
#include "formats.hpp"

namespace friends4::bench {
namespace {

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

// Reads the JSON of `friends4 bench --json`.
std::vector<Series> read_ranking(const ResultJson& file) {
  if (file.value("format_version", 1.0) > support::format_version)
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

Results read_json(const ResultJson& file) {
  Results results;
  if (file.contains("workloads")) {
    results.series = read_ranking(file);
  } else if (file.value("format", "").starts_with("friends4") || !file.contains("benchmarks")) {
    throw BadResults("it holds no timings of Google Benchmark or of friends4 bench");
  } else {
    results.series = read_google_benchmark(file["benchmarks"]);
  }
  for (Series& series : results.series) {
    if (series.has_times() || series.failure) continue;
    series.failure = "it has no valid time";
    series.skipped = true;
  }
  const ResultJson context = file.value("context", ResultJson::object());
  for (const auto& item : context.items()) {
    std::string& value = results.context[item.key()];
    value = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
    // jq and spreadsheets write 2 as 2.0, or the reverse.
    if (item.value().is_number() && value.ends_with(".0")) value.resize(value.size() - 2);
  }
  return results;
}

}  // namespace

std::optional<Series> Results::find(const Listed& wanted) const {
  // The name is decoded as the file was, which replaces what is not UTF-8.
  const std::string line = wanted.name + '\n';
  std::string_view bytes = line;
  const std::string first_line = decode(bytes, utf8);
  int namesakes = 0;
  for (const Series& each : series) {
    if (first_line_of(each.name) + '\n' == first_line && ++namesakes == wanted.namesake)
      return each;
  }
  return std::nullopt;
}

Results parse_results(std::string_view bytes) {
  try {
    return read_json(ResultJson::parse(to_strict_json(decode_file(bytes))));
  } catch (const ResultJson::exception& error) {
    throw BadResults("not a result file: " + support::cause_of(error));
  }
}

}  // namespace friends4::bench
