#include "ending.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>

namespace friends4::support {
namespace {

std::atomic<int> pending_signal = 0;
std::mutex guards_mutex;
int guards = 0;  // How many DeferInterrupts exist.

void record_signal(int signal) { pending_signal = signal; }

void set_interrupt_handler(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that our parent set to be ignored, as nohup does, stays ignored.
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

DeferInterrupts::DeferInterrupts() {
  const std::lock_guard lock(guards_mutex);
  if (guards++ == 0) set_interrupt_handler(record_signal);
}

DeferInterrupts::~DeferInterrupts() {
  const std::lock_guard lock(guards_mutex);
  if (--guards != 0) return;
  restore_default_interrupts();
  if (pending_signal == 0) return;
  std::fflush(stdout);
  std::raise(pending_signal);
}

HidePendingInterrupt::HidePendingInterrupt() : signal_(pending_signal.exchange(0)) {}

HidePendingInterrupt::~HidePendingInterrupt() {
  if (signal_ != 0) pending_signal = signal_;
}

bool is_interrupted() { return pending_signal != 0; }

void throw_if_interrupted() {
  if (pending_signal != 0) throw Interrupted{pending_signal};
}

void restore_default_interrupts() { set_interrupt_handler(SIG_DFL); }

}  // namespace friends4::support
