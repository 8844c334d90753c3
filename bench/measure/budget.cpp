#include "budget.hpp"

#include <algorithm>

#include "bench/stats/figures.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {

double seconds_for(const std::vector<std::string>& names, const Settings& settings) {
  if (settings.seconds > 0) return settings.seconds;
  constexpr double for_each_benchmark = 4;
  constexpr double for_each_second_of_min_time = 60;  // An interval needs about a dozen pairs.
  constexpr double least = 10;
  double seconds = 0;
  for (const std::string& name : names)
    seconds += std::max(for_each_benchmark, for_each_second_of_min_time * min_seconds_of(name));
  return std::max(seconds, least);
}

SampleLimits limits_from_now(const Settings& settings) {
  SampleLimits limits{support::Seconds(settings.timeout)};
  if (settings.seconds > 0) limits.deadline = after_seconds(settings.seconds);
  return limits;
}

Budget::Budget(const std::vector<std::string>& names, const Settings& settings)
    : settings_(settings), seconds_(seconds_for(names, settings)) {
  if (settings.progress) return;
  support::note(fmt::format("Measuring {} for up to {:g} s", counted(names.size(), "benchmark"),
                            std::ceil(seconds_)));
}

double Budget::spent() {
  const double elapsed = support::Seconds(support::Clock::now() - start_).count();
  if (settings_.progress) {
    settings_.progress(elapsed / seconds_);
  } else {
    progress_.show(elapsed / seconds_, "measuring");
  }
  return elapsed;
}

Timetable Budget::timetable(Sampler& sampler) {
  // An interval over fewer is too wide to tell anything, so then each start stands for a layout.
  constexpr std::size_t fewest_layouts = 8;
  const std::size_t layouts = shared_layouts(sampler.sides());
  Timetable timetable{.begin_visit = std::bind_front(&Budget::begin_visit, this, std::ref(sampler)),
                      .now = std::bind_front(&Budget::spent, this),
                      .seconds = seconds_,
                      .layouts = layouts >= fewest_layouts ? layouts : usual_layouts,
                      .whole_runs_at_once = PlainRuns::whole_runs_at_once()};
  const bool is_firm = settings_.seconds > 0;
  if (!is_firm) timetable.announce_overtime = std::bind_front(&Budget::extend, this);
  return timetable;
}

// Linking a layout is part of the build, so the clock stands still for it.
void Budget::begin_visit(Sampler& sampler, std::size_t layout) {
  sampler.begin_visit(layout);
  const auto began = support::Clock::now();
  unless_stopped([&] {
    return mapped(sampler.sides(), [&](const Side* side) { return side->command(0, layout); });
  });
  const auto linking = support::Clock::now() - began;
  start_ += linking;
  SampleLimits limits = sampler.limits();
  if (limits.deadline) *limits.deadline += linking;
  sampler.set_limits(limits);
}

void Budget::extend(double more_seconds) {
  seconds_ = spent() + more_seconds;
  support::note(fmt::format(
      "Slow benchmarks need about {:.0f} s more for a verdict; --seconds sets a firm limit",
      std::ceil(more_seconds)));
}

}  // namespace friends4::bench
