// `bench calibrate`: compares a program with itself, with slowdowns added to one side's timings.
#pragma once

#include "bench/commands/options.hpp"

namespace friends4::bench {

struct CalibrationOptions {
  int trials = 10;
  std::vector<int> slowdowns{1, 2, 5, 10};  ///< In percent.
};

int calibrate_command(const InvestigationOptions& options, const CalibrationOptions& calibration);

}  // namespace friends4::bench
