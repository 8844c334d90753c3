// The readers of what Callgrind and libFuzzer write take any bytes.
#include <cmath>

#include "bench/run/callgrind_file.hpp"
#include "fuzz/engine/libfuzzer_log.hpp"
#include "fuzz/harness/target.hpp"

void friends4::fuzz::check_input(std::string_view bytes) {
  if (bench::readable_name(bytes).size() > bytes.size())
    fail("a readable name is longer than its symbol");
  const Failure failure = read_failure(bytes);
  if (failure.report.size() > bytes.size() + 1) fail("a report is longer than its log");
  if (failure.cause.find('\n') != std::string::npos) fail("a cause has several lines");
  read_status(bytes);
  try {
    for (const bench::CountedInstruction& site : bench::parse_callgrind(bytes)) {
      if (!std::isfinite(site.counts.cost()) || site.counts.cost() < 0)
        fail("a cost is not a count");
    }
  } catch (const bench::BadProfile& error) {
    if (*error.what() == 0) fail("an error has no message");
  }
}
