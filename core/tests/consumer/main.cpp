#include <friends4/friends4.hpp>

#include <cstdio>

int main() {
  const int removed = friends4::solution(4, 5, {"CCBDE", "AAADE", "AAABF", "CCBBF"});
  std::printf("%d removed\n", removed);
  return removed == 14 ? 0 : 1;
}
