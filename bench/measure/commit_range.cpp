#include "commit_range.hpp"

#include "core/support/terminal.hpp"
#include "engine.hpp"

namespace friends4::bench {

CommitRange::CommitRange(const Project& project, const std::string& oldest,
                         const std::string& newest)
    : project_(project) {
  Project of_newest = project;
  const std::string first = apply_variant_of(project_, oldest);  // This sets `project_.variant`.
  const std::string last = apply_variant_of(of_newest, newest);
  if (project_.variant.empty()) project_ = of_newest;
  if (!of_newest.variant.empty() && of_newest.variant != project_.variant)
    throw std::invalid_argument(oldest + " and " + newest +
                                " name two variants, and a range is built in one; see 'compare'");
  commits_ = commits_between(project_, first, last);
}

std::vector<CommitRange> CommitRange::branches_merged_by(std::size_t commit) const {
  std::vector<CommitRange> ranges;
  for (std::vector<Commit>& branch : merged_branches(project_, commits_[commit].id))
    ranges.emplace_back(*this).commits_ = std::move(branch);
  return ranges;
}

std::vector<std::string> CommitRange::select_benchmarks_up_to(std::size_t end,
                                                              const Settings& settings) {
  names_from_ = open(end);
  const Side start = open(0);
  require_known_counters({&names_from_, &start}, project_, settings);
  return select_benchmarks({&start, &names_from_}, project_);
}

Side CommitRange::open(std::size_t commit) const {
  const std::string& id = commits_[commit].id;
  const auto cached = std::ranges::find(*recent_, id, &Recent::value_type::first);
  if (cached != recent_->end()) {
    recent_->splice(recent_->begin(), *recent_, cached);  // Move it to the front.
  } else {
    constexpr std::size_t most_on_disk = 4;
    if (recent_->size() == most_on_disk) recent_->pop_back();
    recent_->emplace_front(id, open_revision(project_, id));
  }
  return with_names_of(names_from_, recent_->front().second);
}

std::optional<Side> CommitRange::try_to_open(std::size_t commit) {
  if (unusable_.contains(commits_[commit].id)) return std::nullopt;
  try {
    return open(commit);
  } catch (const BuildFailed&) {
    support::note(commits_[commit].title() + ": does not build, skipped");
  } catch (const NoBenchmarks& error) {
    support::note(commits_[commit].title() + ": skipped, " + error.what());
  }
  unusable_.insert(commits_[commit].id);
  return std::nullopt;
}

std::optional<Comparison> CommitRange::measure(std::size_t from, std::size_t to,
                                               const std::vector<std::string>& names,
                                               const Settings& settings) {
  const std::optional<Side> new_side = try_to_open(to);
  if (!new_side) return std::nullopt;
  const Side old_side = open(from);
  const auto start = support::Clock::now();
  Comparison comparison = compare(old_side, *new_side, names, settings);
  measured_ += support::Clock::now() - start;
  return comparison;
}

}  // namespace friends4::bench
