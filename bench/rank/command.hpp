// `bench` itself: its options, and how it prints a ranking.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/report/machine.hpp"
#include "ranking.hpp"

namespace friends4::bench {

/// "pick", "tied" or nothing.
std::string standing_of(const Entry& entry, const Pick& pick);
std::string speedup_text(const std::optional<double>& speedup);
/// The picks in plain sentences, the overall one last.
std::vector<std::string> pick_sentences(const Ranking& ranking);

std::string ranking_text(const Ranking& ranking, const Context& context);
std::string ranking_page(const Ranking& ranking, const Context& context);
void write_ranking_json(const std::filesystem::path& path, const Ranking& ranking,
                        const Context& context);

struct RankOptions {
  std::vector<std::string> workloads;
  std::vector<std::string> sizes;
  std::string boards_file;
  std::vector<std::string> solutions;
  std::vector<std::string> solvers;  ///< Representations or builds; none is all.
  bool builds = false;
  std::string from = "board";
  std::uint64_t seed = 1;
  double seconds = 3;  ///< For each workload and size.
  std::string json_file;
  std::string html_file;
};

int rank_command(const RankOptions& options, const std::string& command_line);

}  // namespace friends4::bench
