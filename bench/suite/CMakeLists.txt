add_library(friends4_build_context STATIC context.cpp)
target_link_libraries(friends4_build_context PUBLIC friends4_machine friends4::core)
string(REPLACE GNU g++ compiler ${CMAKE_CXX_COMPILER_ID})
string(TOLOWER ${compiler} compiler)
target_compile_definitions(friends4_build_context PRIVATE
  FRIENDS4_BUILD_TYPE="$<CONFIG>" FRIENDS4_COMPILER="${compiler} ${CMAKE_CXX_COMPILER_VERSION}")

add_library(friends4_benchmarks OBJECT main.cpp suite.cpp)
target_link_libraries(friends4_benchmarks PUBLIC friends4_build_context benchmark::benchmark)
target_compile_definitions(friends4_benchmarks PRIVATE
  FRIENDS4_MIN_TIME_UNIT="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
friends4_add_program(friends4-benchmarks LIBRARIES friends4_benchmarks)
