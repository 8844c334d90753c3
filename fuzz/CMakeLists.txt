add_library(friends4_fuzz_formats STATIC board_bytes.cpp libfuzzer_log.cpp)
target_link_libraries(friends4_fuzz_formats PUBLIC friends4::core)

# With a fuzzing engine a target is a fuzzer. Without one it is a test that replays its seeds.
if(FRIENDS4_FUZZ_ENGINE)
  add_library(friends4_fuzz_entry OBJECT targets/libfuzzer_entry.cpp)
  target_link_libraries(friends4_fuzz_entry PUBLIC ${FRIENDS4_FUZZ_ENGINE})
  # Tracing comparisons helps to guess text. On cells it only makes each run several times slower.
  file(GLOB cell_loops ../core/src/*.cpp ../core/src/representations/*.cpp)
  set_property(SOURCE ${cell_loops} TARGET_DIRECTORY friends4_core
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  # These would double the kernels' build. ASan still sees each bad access to the heap or a frame.
  file(GLOB kernels ../core/src/representations/*.cpp)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY friends4_core APPEND PROPERTY COMPILE_OPTIONS
    -fno-inline-functions -fno-sanitize=null,pointer-overflow,object-size,vptr -fno-sanitize-address-use-after-scope)
  # Neither the model nor the mutator is on trial, and both run for every input.
  set_property(SOURCE board_bytes.cpp targets/solve.cpp PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize=all)
  target_compile_options(friends4_answers PRIVATE -O2 -fno-sanitize=all)
elseif(FRIENDS4_TESTS)
  add_library(friends4_fuzz_entry OBJECT tests/replay_main.cpp)
endif()

function(friends4_add_fuzz_target name)
  if(NOT TARGET friends4_fuzz_entry)
    return()
  endif()
  add_executable(fuzz-${name} targets/${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE friends4_fuzz_entry ${ARGN})
  if(NOT FRIENDS4_FUZZ_ENGINE)
    add_test(NAME corpus-${name} COMMAND fuzz-${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
    set_tests_properties(corpus-${name} PROPERTIES ENVIRONMENT FRIENDS4_EVERY_SOLVER=1)
  endif()
endfunction()

friends4_add_fuzz_target(parse friends4::core)
friends4_add_fuzz_target(results friends4_readers)
friends4_add_fuzz_target(logs friends4_readers friends4_fuzz_formats)
friends4_add_fuzz_target(solve friends4_fuzz_formats friends4_subjects)

if(FRIENDS4_FUZZ_ENGINE)
  add_executable(planted-fuzz-solve EXCLUDE_FROM_ALL targets/solve.cpp)
  target_link_libraries(planted-fuzz-solve PRIVATE
    friends4_fuzz_entry friends4_fuzz_formats friends4_planted_subjects)
  set_target_properties(planted-fuzz-solve PROPERTIES
    OUTPUT_NAME fuzz-solve RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/planted)
endif()

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

friends4_add_untimed(friends4_fuzz_main
  SOURCES main.cpp campaign.cpp corpora.cpp finding.cpp workspace.cpp slowest/command.cpp solution/command.cpp
  LIBRARIES friends4_fuzz_formats friends4_props)
friends4_add_program(friends4-fuzz
  OPTIMISED friends4_core friends4_answers friends4_subjects
  LIBRARIES friends4_fuzz_main)

friends4_add_data(mutator.hpp slowest/slowest_driver.cpp solution/driver.cpp
  ../props/model.cpp ../props/model.hpp)
# Built here only so that the compilers and the linter see it.
add_library(friends4_solution_driver OBJECT solution/driver.cpp slowest/slowest_driver.cpp)
target_include_directories(friends4_solution_driver PRIVATE . ../props ../props/solution/adapters)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
