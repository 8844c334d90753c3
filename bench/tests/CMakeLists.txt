friends4_add_tests(bench-tests
  SOURCES compare_test.cpp explain_test.cpp rank_test.cpp statistics_test.cpp
  LIBRARIES friends4_bench friends4_program_test)
target_compile_definitions(bench-tests PRIVATE FAKES="${CMAKE_CURRENT_SOURCE_DIR}/fakes")

# Built here only so that the compilers and the linter see it.
add_library(fake-revision OBJECT fakes/revision.cpp)

# Two real Google Benchmark executables, which differ in the work of one function.
foreach(steps 100 200)
  add_executable(work-${steps} fakes/work.cpp)
  target_compile_definitions(work-${steps} PRIVATE STEPS=${steps})
  target_compile_options(work-${steps} PRIVATE -O1 -gdwarf-4)
  target_link_libraries(work-${steps} PRIVATE benchmark::benchmark)
  add_dependencies(bench-tests work-${steps})
endforeach()
