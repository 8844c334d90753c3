// What libFuzzer's stderr says.
#pragma once

#include <string>
#include <string_view>

namespace friends4::fuzz {

struct Status {
  long runs = 0;
  long edges = 0;
};

/// From the last status line.
Status read_status(std::string_view log);

/// The report of a failure with the stack of a crash, without the status lines before it and the
/// input after.
std::string read_failure(std::string_view log);

}  // namespace friends4::fuzz
