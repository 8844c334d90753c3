set(builds ${PROJECT_SOURCE_DIR}/build)

friends4_add_tests(fuzz-tests
  SOURCES corpus_test.cpp coverage_test.cpp fuzz_test.cpp
  LIBRARIES friends4_fuzz friends4_fuzz_formats friends4_props friends4_program_test
  PROPERTIES FIXTURES_REQUIRED fuzzers LABELS fuzz)
target_compile_definitions(fuzz-tests PRIVATE BUILDS="${builds}")

friends4_add_tests(fuzz-project-tests SOURCES project_test.cpp LIBRARIES friends4_program_test
  PROPERTIES LABELS fuzz)

# The first test builds the fuzzers, as the command does for a user.
add_test(NAME fuzz-briefly COMMAND friends4 fuzz --seconds 15 --state ${CMAKE_CURRENT_BINARY_DIR}/state
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME build-planted-fuzzer COMMAND ${CMAKE_COMMAND} --build ${builds}/fuzz
  --target planted-fuzz-solve planted-fuzz-laws planted-fuzz-large planted-fuzz-batches)
add_test(NAME build-planted-race COMMAND ${CMAKE_COMMAND} --build ${builds}/threads --target planted-fuzz-threads)
set_tests_properties(fuzz-briefly build-planted-fuzzer build-planted-race PROPERTIES FIXTURES_SETUP fuzzers LABELS fuzz)
set_tests_properties(fuzz-briefly PROPERTIES PROCESSORS 2)
set_tests_properties(build-planted-fuzzer build-planted-race PROPERTIES DEPENDS fuzz-briefly)
