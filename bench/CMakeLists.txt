# The readers of other programs' files, apart so that the fuzzers can link them.
find_package(nlohmann_json 3.10 REQUIRED)
add_library(friends4_readers STATIC compare/result_file.cpp explain/callgrind_file.cpp)
target_include_directories(friends4_readers PUBLIC .)
target_link_libraries(friends4_readers PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(friends4_readers PRIVATE -O1)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

find_package(benchmark 1.7 REQUIRED)
find_package(Boost REQUIRED CONFIG)

add_library(friends4_machine STATIC machine.cpp)
target_include_directories(friends4_machine PUBLIC .)
target_link_libraries(friends4_machine PUBLIC friends4::core)
target_compile_definitions(friends4_machine PRIVATE FRIENDS4_BUILD_TYPE="$<CONFIG>")

add_library(friends4_benchmarks OBJECT benchmarks.cpp)
target_link_libraries(friends4_benchmarks PUBLIC friends4_machine benchmark::benchmark)
target_compile_definitions(friends4_benchmarks PRIVATE
  FRIENDS4_MIN_TIME_UNIT="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
add_executable(friends4-benchmarks)
target_link_libraries(friends4-benchmarks PRIVATE friends4_benchmarks)
add_dependencies(programs friends4-benchmarks)
install(TARGETS friends4-benchmarks)

add_library(friends4_bench STATIC
  statistics.cpp
  compare/bisect_command.cpp compare/calibrate_command.cpp compare/compare_command.cpp
  compare/comparison.cpp compare/executable.cpp compare/pairing.cpp compare/report.cpp
  compare/revisions.cpp compare/side.cpp compare/verdict.cpp
  explain/attribution.cpp explain/explain_command.cpp explain/growth.cpp explain/profiler.cpp
  explain/report.cpp
  html/comparison_page.cpp html/page.cpp html/ranking_page.cpp
  rank/allocations.cpp rank/command.cpp rank/race.cpp rank/ranking.cpp rank/report.cpp
  rank/solutions.cpp)
friends4_build_quickly(friends4_bench OPTIMISE rank/allocations.cpp rank/race.cpp)
target_link_libraries(friends4_bench
  PUBLIC friends4_machine friends4_programs friends4_readers
  PRIVATE benchmark::benchmark Boost::headers ${CMAKE_DL_LIBS})

friends4_add_program(friends4-bench main.cpp)
friends4_build_quickly(friends4-bench)
target_link_libraries(friends4-bench PRIVATE friends4_bench)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
