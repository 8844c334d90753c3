# The readers of other programs' files, apart so that the fuzzers can link them.
find_package(nlohmann_json 3.10 REQUIRED)
file(GLOB readers CONFIGURE_DEPENDS compare/results/*.cpp explain/callgrind_file.cpp)
add_library(friends4_readers STATIC ${readers})
target_link_libraries(friends4_readers PRIVATE friends4::core nlohmann_json::nlohmann_json)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

find_package(benchmark 1.7 REQUIRED)
find_package(Boost REQUIRED CONFIG)

add_library(friends4_machine STATIC machine.cpp)
target_link_libraries(friends4_machine PUBLIC friends4::core)
target_compile_definitions(friends4_machine PRIVATE FRIENDS4_BUILD_TYPE="$<CONFIG>")

add_library(friends4_benchmarks OBJECT suite/main.cpp suite/suite.cpp suite/worker.cpp)
target_link_libraries(friends4_benchmarks PUBLIC friends4_machine benchmark::benchmark)
target_compile_definitions(friends4_benchmarks PRIVATE
  FRIENDS4_MIN_TIME_UNIT="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
add_executable(friends4-benchmarks)
target_link_libraries(friends4-benchmarks PRIVATE friends4_benchmarks)
add_dependencies(programs friends4-benchmarks)
install(TARGETS friends4-benchmarks)

file(GLOB sources CONFIGURE_DEPENDS statistics.cpp bisect/*.cpp compare/*.cpp explain/*.cpp
  history/*.cpp html/*.cpp rank/*.cpp)
list(REMOVE_ITEM sources ${readers})
add_library(friends4_bench STATIC ${sources})
target_link_libraries(friends4_bench
  PUBLIC friends4_machine friends4_props friends4_readers
  PRIVATE benchmark::benchmark Boost::headers ${CMAKE_DL_LIBS})

friends4_add_program(friends4-bench main.cpp)
friends4_add_data(compare/layouts.cmake compare/link-layouts)
target_link_libraries(friends4-bench PRIVATE friends4_bench)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
