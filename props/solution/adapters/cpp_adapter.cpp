// Serves a C++ solution. solution.hpp describes the protocol.
#include <string>
#include <vector>

#include "fresh_case.hpp"

extern "C" long friends4_solution(std::vector<std::string>& rows);

int main(int /*argc*/, char** argv) {
  const bool fresh = std::strcmp(argv[1], "fresh") == 0;
  std::FILE* const requests = fdopen(3, "r");  // The answers go to descriptor 4.
  dprintf(4, "ready\n");
  for (char line[2048]; std::fgets(line, sizeof line, requests) != nullptr;) {
    const auto answer = [&] {
      std::vector<std::string> rows;
      for (char* row = std::strtok(line, " \n"); row != nullptr; row = std::strtok(nullptr, " \n"))
        rows.emplace_back(row);
      rows.shrink_to_fit();  // So that ASan catches a read past the last row.
      dprintf(4, "%ld\n", friends4_solution(rows));
    };
    if (!fresh) {
      answer();
    } else if (const auto early_exit_status = friends4::props::run_fresh_case(answer)) {
      return *early_exit_status;
    }
  }
}
