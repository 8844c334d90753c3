friends4_add_tests(regress-tests
  SOURCES compare_test.cpp explain_test.cpp history_test.cpp statistics_test.cpp
  LIBRARIES friends4_regress friends4_program_test)
target_compile_definitions(regress-tests PRIVATE FAKES="${CMAKE_CURRENT_SOURCE_DIR}/fakes"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}")

# Built here only so that the compilers and the linter see it.
add_library(fake-revision OBJECT fakes/revision.cpp)

# Two real Google Benchmark executables, which differ in the work of one function.
foreach(steps 100 200)
  add_executable(work-${steps} fakes/work.cpp)
  target_compile_definitions(work-${steps} PRIVATE STEPS=${steps})
  target_compile_options(work-${steps} PRIVATE -O1 -gdwarf-4)
  target_link_libraries(work-${steps} PRIVATE benchmark::benchmark)
  add_dependencies(regress-tests work-${steps})
endforeach()

foreach(side OLD SLOWER)
  add_executable(causes-${side} fakes/causes.cpp)
  target_compile_definitions(causes-${side} PRIVATE ${side})
  target_compile_options(causes-${side} PRIVATE -O3 -gdwarf-4)
  target_link_libraries(causes-${side} PRIVATE benchmark::benchmark)
  add_dependencies(regress-tests causes-${side})
endforeach()
