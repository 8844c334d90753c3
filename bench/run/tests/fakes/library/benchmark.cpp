#include "benchmark.hpp"

#include <regex.h>

#include <cstdio>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming)
namespace benchmark {
namespace {

internal::Benchmark* families[8];
int family_count = 0;
const char* filter = ".";
const char* out = nullptr;
bool only_list = false;

const char* value_of(const char* argument, const char* flag, const char* fallback) {
  return std::strstr(argument, flag) == argument ? argument + std::strlen(flag) : fallback;
}

void run(internal::Benchmark& family) {
  State state;
  family.Run(state);
  std::FILE* const file = std::fopen(out, "w");
  std::fprintf(file, R"({"benchmarks": [{"name": "%s", "iterations": %ld, "cpu_time": %d}]})",
               family.name, state.max_iterations, state.nanoseconds);
  std::fclose(file);
}

}  // namespace

void State::StartKeepRunning() { remaining_iterations = max_iterations; }
void State::FinishKeepRunning() { remaining_iterations = 0; }
BenchmarkReporter::BenchmarkReporter() { asm volatile(""); }

internal::Benchmark* internal::RegisterBenchmarkInternal(Benchmark* family) {
  return families[family_count++] = family;
}

void Initialize(int* argc, char** argv) {
  for (int index = 1; index < *argc; ++index) {
    filter = value_of(argv[index], "--benchmark_filter=", filter);
    out = value_of(argv[index], "--benchmark_out=", out);
    only_list = *value_of(argv[index], "--benchmark_list_tests=", only_list ? "t" : "f") == 't';
  }
}

int RunSpecifiedBenchmarks() { return RunSpecifiedBenchmarks(nullptr); }

int RunSpecifiedBenchmarks(BenchmarkReporter* /*reporter*/) {
  regex_t pattern;
  regcomp(&pattern, filter, REG_EXTENDED | REG_NOSUB);
  for (int index = 0; index < family_count; ++index) {
    if (regexec(&pattern, families[index]->name, 0, nullptr, 0) != 0) continue;
    if (only_list) {
      std::puts(families[index]->name);
    } else {
      run(*families[index]);
    }
  }
  regfree(&pattern);
  return 0;
}

}  // namespace benchmark
// NOLINTEND(readability-identifier-naming)
