# These need only the library, so the fuzzers check them too.
add_library(friends4_answers STATIC answers.cpp batches.cpp interface.cpp model.cpp refusals.cpp)
set_target_properties(friends4_answers PROPERTIES UNITY_BUILD ON)
target_link_libraries(friends4_answers PUBLIC friends4::core)

# A fuzzing image may have no RapidCheck for its standard library, and then goes without the laws.
find_package(rapidcheck QUIET)
if(rapidcheck_FOUND)
  add_library(friends4_laws STATIC laws.cpp)
  target_link_libraries(friends4_laws PUBLIC friends4_answers rapidcheck)
  target_compile_options(friends4_laws PRIVATE -O1)
endif()

find_package(hwy REQUIRED)
add_subdirectory(tests/faults)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

# Apart from the checks, so that the ranking can build a solution without RapidCheck.
friends4_add_untimed(friends4_solutions
  SOURCES solution/cpp_build.cpp solution/solution.cpp solution/source_file.cpp
  LIBRARIES friends4::core)

find_package(rapidcheck REQUIRED)
friends4_add_untimed(friends4_props
  SOURCES enumeration.cpp hard_boards.cpp isolation.cpp library_check.cpp search.cpp shrinking.cpp solution/check.cpp
  LIBRARIES friends4_laws friends4_board_io friends4_outputs friends4_solutions)
# These run for each of millions of cases.
target_compile_options(friends4_props PRIVATE -O1)

file(GLOB adapters CONFIGURE_DEPENDS solution/adapters/*.*)
friends4_add_data(${adapters})
# Built here only so that the compilers and the linter see it.
add_library(friends4_cpp_adapter OBJECT solution/adapters/cpp_adapter.cpp)

add_library(friends4_exhaustive STATIC exhaustive/every_fall.cpp exhaustive/every_window.cpp exhaustive/falls.cpp)
target_link_libraries(friends4_exhaustive PUBLIC friends4_props PRIVATE hwy::hwy)
target_compile_options(friends4_exhaustive PRIVATE -Wno-psabi)

friends4_add_untimed(friends4_mutants SOURCES mutate/mutants.cpp mutate/hang_timeout.cpp)
friends4_add_untimed(friends4_props_main
  SOURCES main.cpp mutate/command.cpp mutate/project_copy.cpp
  LIBRARIES friends4_exhaustive friends4_mutants)
friends4_add_program(friends4-props
  OPTIMISED friends4_core friends4_answers friends4_exhaustive
  LIBRARIES friends4_props_main)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
