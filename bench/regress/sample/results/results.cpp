#include <algorithm>

#include "core/support/encoding.hpp"
#include "formats.hpp"

namespace friends4::bench {
namespace {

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
  // Decoded as the file was, which replaces what is not UTF-8.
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
    const std::string message = error.what();
    throw BadResults("not a result file: " + message.substr(message.find("] ") + 2));
  }
}

}  // namespace friends4::bench
