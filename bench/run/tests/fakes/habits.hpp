#pragma once

// Static, and so called by the includer's name in some versions of addr2line.
[[gnu::noinline]] static void count_to(int end) {
  for (int step = 0; step < end; ++step) asm volatile("");
}
