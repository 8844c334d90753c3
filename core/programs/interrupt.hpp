#pragma once

namespace friends4::programs {

/// Not a std::exception, so that only `main` catches it.
struct Interrupted {
  int signal;
};

/// While one lives, Ctrl-C and its kin only set a flag, so that destructors can clear up. Otherwise
/// they end the program at once, even in the middle of a long solve.
class DeferInterrupts {
 public:
  DeferInterrupts();
  DeferInterrupts(const DeferInterrupts&) = delete;
  DeferInterrupts& operator=(const DeferInterrupts&) = delete;
  /// The last one to go delivers a signal that came meanwhile.
  ~DeferInterrupts();
};

void throw_if_interrupted();

/// For a child that was forked while interrupts were deferred.
void restore_default_interrupts();

}  // namespace friends4::programs
