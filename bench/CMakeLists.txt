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
  rank/allocations.cpp rank/command.cpp rank/race.cpp rank/ranking.cpp rank/report.cpp)
target_link_libraries(friends4_bench
  PUBLIC friends4_machine friends4_programs PRIVATE benchmark::benchmark Boost::headers)
friends4_build_quickly(main.cpp rank/report.cpp)

friends4_add_program(friends4-bench main.cpp)
target_link_libraries(friends4-bench PRIVATE friends4_bench)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
