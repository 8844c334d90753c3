// Serves a C++ solution. solution.hpp describes the protocol.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

extern "C" long friends4_solution(std::vector<std::string>& rows);

int main(int /*argc*/, char** argv) {
  constexpr int answered = 86;
  const bool fresh = std::strcmp(argv[1], "fresh") == 0;
  std::FILE* const requests = fdopen(3, "r");
  dprintf(4, "ready\n");
  for (char line[2048]; std::fgets(line, sizeof line, requests) != nullptr;) {
    if (fresh && fork() != 0) {
      int status = 0;
      wait(&status);
      if (WIFSIGNALED(status)) return 128 + WTERMSIG(status);
      if (WEXITSTATUS(status) != answered) return WEXITSTATUS(status);
      continue;
    }
    std::vector<std::string> rows;
    for (char* row = std::strtok(line, " \n"); row != nullptr; row = std::strtok(nullptr, " \n"))
      rows.emplace_back(row);
    rows.shrink_to_fit();
    dprintf(4, "%ld\n", friends4_solution(rows));
    if (fresh) _exit(answered);
  }
}
