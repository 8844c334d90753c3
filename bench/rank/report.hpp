// Printing a ranking.
#pragma once

#include <filesystem>

#include "machine.hpp"
#include "rank/ranking.hpp"

namespace friends4::bench {

/// "pick", "tied" or nothing.
std::string standing_of(const Entry& entry, const Pick& pick);
std::string speedup_text(const std::optional<double>& speedup);
/// The picks in plain sentences, the overall one last.
std::vector<std::string> pick_sentences(const Ranking& ranking);

std::string ranking_text(const Ranking& ranking, const Context& context);
void write_ranking_json(const std::filesystem::path& path, const Ranking& ranking,
                        const Context& context);

}  // namespace friends4::bench
