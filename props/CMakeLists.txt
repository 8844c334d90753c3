# These need only the library, so the fuzzers check them too.
add_library(friends4_answers STATIC answers.cpp interface.cpp model.cpp)
target_link_libraries(friends4_answers PUBLIC friends4::core)

add_library(friends4_subjects OBJECT subjects.cpp)
target_link_libraries(friends4_subjects PUBLIC friends4_answers)

add_library(friends4_planted_subjects OBJECT EXCLUDE_FROM_ALL tests/faults/subjects.cpp)
target_link_libraries(friends4_planted_subjects PUBLIC friends4_answers)
target_compile_definitions(friends4_planted_subjects PRIVATE _GLIBCXX_ASSERTIONS)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

find_package(rapidcheck REQUIRED)
add_library(friends4_props STATIC hard_boards.cpp isolation.cpp laws.cpp library_check.cpp
  search.cpp shrink.cpp mutate/command.cpp mutate/mutants.cpp
  solution/check.cpp solution/cpp_build.cpp solution/solution.cpp solution/source_file.cpp)
target_link_libraries(friends4_props PUBLIC friends4_answers friends4_support PRIVATE rapidcheck)

file(GLOB adapters CONFIGURE_DEPENDS solution/adapters/*.*)
friends4_add_data(${adapters})
# Built here only so that the compilers and the linter see it.
add_library(friends4_cpp_adapter OBJECT solution/adapters/cpp_adapter.cpp)

add_library(friends4_props_main OBJECT main.cpp)
target_link_libraries(friends4_props_main PUBLIC friends4_props)
friends4_add_program(friends4-props)
target_link_libraries(friends4-props PRIVATE friends4_props_main friends4_subjects)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
