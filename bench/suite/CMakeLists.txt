add_library(friends4_build_context STATIC context.cpp)
target_link_libraries(friends4_build_context PUBLIC friends4_machine friends4::core)
string(REPLACE GNU g++ compiler ${CMAKE_CXX_COMPILER_ID})
string(TOLOWER ${compiler} compiler)
target_compile_definitions(friends4_build_context PRIVATE
  FRIENDS4_BUILD_TYPE="$<CONFIG>" FRIENDS4_COMPILER="${compiler} ${CMAKE_CXX_COMPILER_VERSION}")

add_library(friends4_board_flags STATIC board_flags.cpp sweeps.cpp)
set_target_properties(friends4_board_flags PROPERTIES UNITY_BUILD ON)
target_link_libraries(friends4_board_flags PUBLIC friends4::core)

add_library(friends4_benchmarks OBJECT main.cpp suite.cpp suite_pools.cpp)
target_link_libraries(friends4_benchmarks PUBLIC
  friends4_board_flags friends4_build_context benchmark::benchmark)
target_compile_definitions(friends4_benchmarks PRIVATE
  FRIENDS4_MIN_TIME_UNIT="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
friends4_add_program(friends4-benchmarks LIBRARIES friends4_benchmarks)

# The same program round kernels that count their calls, for AVX2 alone and unoptimised.
if(FRIENDS4_TESTS AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(kernels ${PROJECT_SOURCE_DIR}/core/src/representations)
  add_executable(covered-benchmarks ${kernels}/simd.cpp ${kernels}/simd_64.cpp ${kernels}/bitplanes.cpp)
  target_compile_options(covered-benchmarks PRIVATE -O0 --coverage -march=haswell -maes -Wno-psabi)
  target_compile_definitions(covered-benchmarks PRIVATE HWY_COMPILE_ONLY_STATIC FRIENDS4_QUICK_BUILD)
  target_link_options(covered-benchmarks PRIVATE --coverage)
  find_package(hwy REQUIRED)
  target_link_libraries(covered-benchmarks PRIVATE friends4_benchmarks hwy::hwy)
  set_target_properties(covered-benchmarks PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME Gate.TimesEveryPathOfTheKernels
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/tests/gate_coverage.py $<TARGET_FILE:covered-benchmarks>
      ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/friends4.json)
  set_tests_properties(Gate.TimesEveryPathOfTheKernels PROPERTIES SKIP_RETURN_CODE 77)
endif()
