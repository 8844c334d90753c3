// How a command ends: with a status, a finding or an interrupt.
#pragma once

#include <stdexcept>

namespace friends4::support {

inline constexpr int exit_ok = 0;
inline constexpr int exit_finding = 1;  ///< A regression, a wrong answer or a crash.
inline constexpr int exit_bad_input = 2;

/// Ends a command with `exit_finding`. Any other exception ends it with `exit_bad_input`.
class Finding : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Not a std::exception, so that only `main` catches it.
struct Interrupted {
  int signal;
};

/// While such a guard exists, SIGINT, SIGTERM and the like only set a flag, so that destructors can
/// clean up. Without one they end the program at once, even in the middle of a long solve.
class DeferInterrupts {
 public:
  DeferInterrupts();
  DeferInterrupts(const DeferInterrupts&) = delete;
  DeferInterrupts& operator=(const DeferInterrupts&) = delete;
  /// The last guard to be destroyed raises any signal that was deferred.
  ~DeferInterrupts();
};

/// Hides a pending interrupt until it is destroyed, so that after Ctrl-C we can still run the tools
/// that make the report. A second interrupt stops those too.
class HidePendingInterrupt {
 public:
  HidePendingInterrupt();
  HidePendingInterrupt(const HidePendingInterrupt&) = delete;
  HidePendingInterrupt& operator=(const HidePendingInterrupt&) = delete;
  ~HidePendingInterrupt();

 private:
  int signal_;
};

bool is_interrupted();
void throw_if_interrupted();

/// Lets interrupts end the process again. A child that was forked under a guard must call it.
void restore_default_interrupts();

}  // namespace friends4::support
