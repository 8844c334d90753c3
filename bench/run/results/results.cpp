#include <algorithm>

#include "core/support/encoding.hpp"
#include "core/support/json_file.hpp"
#include "formats.hpp"

namespace friends4::bench {
namespace {

// `friends4 bench` times many short slices, and neighbouring ones share their noise. So split them
// into at most 10 consecutive batches, and let the median of each batch stand for one repetition.
std::vector<double> slices_to_repetitions(const std::vector<double>& slices) {
  const std::size_t batches = std::min<std::size_t>(slices.size(), 10);
  std::vector<double> times;
  for (std::size_t index = 0; index < batches; ++index) {
    std::vector<double> batch(slices.data() + index * slices.size() / batches,
                              slices.data() + (index + 1) * slices.size() / batches);
    std::ranges::sort(batch);
    if (is_valid_time(batch[batch.size() / 2])) times.push_back(batch[batch.size() / 2]);
  }
  return times;
}

std::vector<Series> read_friends4_bench_json(const ResultJson& file) {
  if (file.value("format_version", 1.0) > support::format_version)
    throw BadResults("a newer friends4 wrote this; upgrade to read it");
  std::vector<Series> all;
  for (const ResultJson& workload : file.at("workloads")) {
    const std::string suffix =
        "/" + workload.at("name").get<std::string>() + "/" + workload.at("size").get<std::string>();
    for (const ResultJson& entry : workload.at("ranking")) {
      all.push_back({entry.at("name").get<std::string>() + suffix,
                     slices_to_repetitions(entry.at("slices"))});
    }
  }
  return all;
}

// Reads a result file of either format. A benchmark with neither a time nor an error is `skipped`.
Results read_json(const ResultJson& file) {
  Results results;
  if (file.contains("workloads")) {
    results.series = read_friends4_bench_json(file);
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
    // Make 2.0 equal to 2, since jq and spreadsheets may turn one into the other.
    if (item.value().is_number() && value.ends_with(".0")) value.resize(value.size() - 2);
  }
  return results;
}

}  // namespace

std::optional<Series> Results::find(const Listed& wanted) const {
  // Replace invalid UTF-8, as was done in the file. The '\n' makes `decode` also replace an
  // incomplete last character, which it would otherwise hold back.
  const std::string line = wanted.name + '\n';
  std::string_view bytes = line;
  const std::string wanted_line = decode(bytes, utf8);
  int occurrence = 0;
  for (const Series& each : series) {
    if (first_line_of(each.name) + '\n' == wanted_line && ++occurrence == wanted.occurrence)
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
