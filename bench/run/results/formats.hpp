// The internals of parse_results. Each throws BadResults, or the JSON library's exception.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "results.hpp"

namespace friends4::bench {

using ResultJson = nlohmann::json;

inline bool is_valid_time(double time) { return std::isfinite(time) && time > 0; }

/// Repairs Google Benchmark's output. NaN and Infinity become null, the program's own output around
/// the object is dropped, and a counter that repeats the key of a field is renamed "counter".
std::string to_strict_json(std::string_view text);

std::vector<Series> read_google_benchmark(const ResultJson& rows);  ///< The "benchmarks" array.

}  // namespace friends4::bench
