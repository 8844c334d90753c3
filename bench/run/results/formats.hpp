// The parts of the reader of results. Each throws BadResults, or the JSON library's exception.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

#include "results.hpp"

namespace friends4::bench {

using ResultJson = nlohmann::json;

inline bool is_time(double time) { return std::isfinite(time) && time > 0; }

/// Google Benchmark writes bare NaN and Infinity, which JSON lacks, and a program's own output may
/// stand round the object. That is blanked, so that errors keep their line numbers. A user's
/// counter may repeat the key of a field, and is renamed.
std::string to_strict_json(std::string_view text);

std::vector<Series> read_google_benchmark(const ResultJson& rows);

}  // namespace friends4::bench
