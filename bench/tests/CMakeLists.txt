friends4_add_tests(bench-tests
  SOURCES rank_test.cpp
  LIBRARIES friends4_bench friends4_program_test)
