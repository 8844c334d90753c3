add_test(NAME properties COMMAND friends4 props)
set_tests_properties(properties PROPERTIES PROCESSORS 2)

add_executable(planted-props)
target_link_libraries(planted-props PRIVATE friends4_props_main friends4_planted_subjects)

friends4_add_tests(props-tests
  SOURCES props_test.cpp
  LIBRARIES friends4_props friends4_subjects friends4_program_test)
add_dependencies(props-tests planted-props)
