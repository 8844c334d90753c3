// A ranking as text, Markdown, JSON and a page.
#pragma once

#include <filesystem>

#include "bench/report/machine.hpp"
#include "ranking.hpp"

namespace friends4::bench {

struct Report {
  Ranking ranking = {};
  Criterion criterion = Criterion::mean;  ///< What the user picks by.
  Context context = {};
};

std::string report_text(const Report& report);
std::string report_markdown(const Report& report);
std::string report_page(const Report& report);
void write_report_json(const std::filesystem::path& path, const Report& report);

// The words that the forms share.

/// "mine.txt at 8x8 (20 boards)"
std::string title_of(const Group& group);
/// "pick", "tied" or nothing.
std::string standing_of(const Entry& entry, const Pick& pick);
std::string speedup_text(const std::optional<double>& speedup);
/// "640", "1.2k", "35M"
std::string amount_text(double amount);
std::vector<std::string> warnings_of(const Ranking& ranking);
/// The warnings, the pick for each group, and where another criterion would give another pick.
std::vector<std::string> findings_of(const Report& report);
std::string overall_sentence(const Report& report);

}  // namespace friends4::bench
