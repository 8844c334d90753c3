friends4_add_tests(library-tests
  SOURCES board_test.cpp reader_test.cpp reader_edges_test.cpp reader_labels_test.cpp
          solve_test.cpp workload_test.cpp
  LIBRARIES friends4::core)
target_compile_definitions(library-tests PRIVATE
  KNOWN_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/known_answers.txt")

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

friends4_add_tests(program-tests
  SOURCES commands_test.cpp support_test.cpp
  LIBRARIES friends4::core friends4_program_test)

# It replaces malloc, so it is a program of its own, and cannot run beside a sanitizer's malloc.
if(NOT FRIENDS4_SANITIZE)
  friends4_add_tests(fork-tests SOURCES fork_test.cpp LIBRARIES friends4_support)
endif()
