#include <link.h>
#include <sched.h>

#include <climits>
#include <cstring>

#include "agent.hpp"

namespace friends4_agent {
namespace {

constexpr int request_descriptor = 3;
constexpr int answer_descriptor = 4;
constexpr const char* wanted_variable = "FRIENDS4_SERVE";

int report_loaded_file(dl_phdr_info* file, size_t /*size*/, void* answers) {
  char path[PATH_MAX];  // Without links, which may lead elsewhere in another process.
  const bool is_resolved = realpath(file->dlpi_name, path) != nullptr;
  for (int index = 0; index < file->dlpi_phnum; ++index) {
    const auto& segment = file->dlpi_phdr[index];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const unsigned long start = file->dlpi_addr + segment.p_vaddr;
    fprintf(static_cast<FILE*>(answers), "loaded %lu %lu %lu %s\n", start, start + segment.p_memsz,
            file->dlpi_addr, is_resolved ? path : file->dlpi_name);
  }
  return 0;
}

// Threads that the benchmark starts inherit this.
void run_on(int core, const cpu_set_t& all_cores) {
  cpu_set_t chosen = all_cores;
  if (core >= 0) {
    CPU_ZERO(&chosen);
    CPU_SET(core, &chosen);
  }
  sched_setaffinity(0, sizeof chosen, &chosen);
}

void answer(char* request, FILE* answers, const cpu_set_t& all_cores) {
  constexpr int most_fields = 32;
  char* fields[most_fields + 1] = {};
  int count = 0;
  while (request != nullptr && count < most_fields) fields[count++] = strsep(&request, "\t\n");
  long iterations = 0;
  int namesake = 0;
  int core = 0;
  sscanf(fields[0], "%ld %d %d", &iterations, &namesake, &core);

  run_on(core, all_cores);
  begin_sample(iterations, namesake);
  reset_meters();
  run_library(count, fields);  // The first field stands in for the program's name.
  report_loop(answers);
  report_meters(answers);
  report_stacks(answers);
  fputs("done\n", answers);
  fflush(answers);
}

}  // namespace

bool is_wanted() { return getenv(wanted_variable) != nullptr; }

void serve() {
  unsetenv(wanted_variable);
  cpu_set_t all_cores;
  sched_getaffinity(0, sizeof all_cores, &all_cores);
  FILE* const answers = fdopen(answer_descriptor, "w");
  dl_iterate_phdr(report_loaded_file, answers);
  start_meters();
  start_sampling(answers);
  fputs("ready\n", answers);
  fflush(answers);

  FILE* const requests = fdopen(request_descriptor, "r");
  char* request = nullptr;
  for (size_t room = 0; getline(&request, &room, requests) > 1;)
    answer(request, answers, all_cores);
  free(request);
}

}  // namespace friends4_agent
