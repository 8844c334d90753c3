// friends4-fuzz, where it is built without the puzzle.
#include "commands.hpp"

int main(int argc, char** argv) {
  return friends4::fuzz::run_command_line(argc, argv, [](auto&...) {});
}
