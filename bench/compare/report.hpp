// Printing a comparison.
#pragma once

#include "compare/comparison.hpp"

namespace friends4::bench {

/// "+3.1%"
std::string percent_text(double change);
/// "+2.5% to +3.6%", or nothing where there were too few runs.
std::string interval_text(const Change& change);

/// What was compared, and how.
std::string method_sentence(const Comparison& comparison);
/// "1 slower and 5 same. Overall +0.6%."
std::string summary_sentence(const Comparison& comparison);

std::string comparison_text(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
void write_comparison_json(const std::filesystem::path& path, const Comparison& comparison);

}  // namespace friends4::bench
