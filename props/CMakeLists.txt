# The laws need only the library, so the fuzzers check them too.
add_library(friends4_laws STATIC hard_boards.cpp laws.cpp model.cpp shrink.cpp)
target_include_directories(friends4_laws PUBLIC .)
target_link_libraries(friends4_laws PUBLIC friends4::core)

add_library(friends4_subjects OBJECT subjects.cpp)
target_link_libraries(friends4_subjects PUBLIC friends4_laws)

add_library(friends4_planted_subjects OBJECT EXCLUDE_FROM_ALL faults/subjects.cpp)
target_link_libraries(friends4_planted_subjects PUBLIC friends4_laws)
target_compile_definitions(friends4_planted_subjects PRIVATE _GLIBCXX_ASSERTIONS)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

find_package(rapidcheck REQUIRED)
add_library(friends4_props STATIC command.cpp isolation.cpp search.cpp solution_check.cpp)
target_link_libraries(friends4_props PUBLIC friends4_laws friends4_programs PRIVATE rapidcheck)
friends4_build_quickly(friends4_props OPTIMISE isolation.cpp)

add_library(friends4_props_main OBJECT main.cpp)
target_link_libraries(friends4_props_main PUBLIC friends4_props)
friends4_build_quickly(friends4_props_main)
friends4_add_program(friends4-props)
target_link_libraries(friends4-props PRIVATE friends4_props_main friends4_subjects)

if(FRIENDS4_TESTS)
  add_subdirectory(tests)
endif()
