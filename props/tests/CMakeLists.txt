add_test(NAME properties COMMAND friends4 props)
# It is long, so it must not be the last to start.
set_tests_properties(properties PROPERTIES COST 40)

add_executable(planted-props)
target_link_libraries(planted-props PRIVATE friends4_props_main planted_grid planted_bitplanes planted_falls)

friends4_add_tests(props-tests
  SOURCES props_test.cpp solution_test.cpp
  LIBRARIES friends4_mutants friends4_props planted_grid planted_bitplanes planted_simd friends4_program_test)
target_compile_definitions(props-tests PRIVATE SOLUTIONS="${CMAKE_CURRENT_SOURCE_DIR}/solutions")
add_dependencies(props-tests planted-props)

# Built here only so that the compilers and the linter see it.
add_library(sample-solution OBJECT solutions/right.cpp)
