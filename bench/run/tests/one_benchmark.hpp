// For tests that take samples of real programs.
#pragma once

#include "bench/measure/sampler.hpp"
#include "bench/run/process_runner.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {

/// One sample of a benchmark in each of some programs, after their first runs.
struct OneBenchmark {
  OneBenchmark(const std::vector<std::string>& programs, const std::string& name,
               const std::filesystem::path& folder) {
    Project project;
    project.working_directory = folder;
    const std::vector<Side> sides = mapped(programs, std::bind_front(open_side, project));
    Case task{{name}};
    for (std::size_t side = 0; side < sides.size(); ++side)
      task.contenders.push_back({.name = "", .benchmark = name, .side = side});
    const Settings settings;
    ProcessRunner runner(addresses_of<const Side>(sides), support::tool_timeout.count());
    Sampler sampler(runner, settings);
    sampler.make_first_runs({&task}, INFINITY);
    samples = sampler.sample(task, task.running());
    traits = runner.traits(task.contenders.front());
  }

  Samples samples;
  Traits traits;
};

}  // namespace friends4::bench
