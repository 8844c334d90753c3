# The readers of other programs' files, apart so that the fuzzers can link them.
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Iconv REQUIRED)
file(GLOB readers CONFIGURE_DEPENDS run/results/*.cpp run/callgrind_file.cpp)
add_library(friends4_readers STATIC ${readers})
target_link_libraries(friends4_readers PRIVATE nlohmann_json::nlohmann_json Iconv::Iconv)
friends4_build_quickly(friends4_readers)
# They read a file for each sample, within the time that is meant for measuring.
target_compile_options(friends4_readers PRIVATE -O1)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()
find_package(benchmark 1.7 REQUIRED)
find_package(Boost REQUIRED CONFIG)

add_library(friends4_machine STATIC report/machine.cpp)
file(GLOB sources CONFIGURE_DEPENDS stats/*.cpp report/charts.cpp report/ranking/*.cpp)
friends4_add_untimed(friends4_report SOURCES ${sources} LIBRARIES friends4_machine friends4_outputs)
target_link_libraries(friends4_report PRIVATE Boost::headers)
# It runs again after every observation, within the time that is meant for measuring.
set_source_files_properties(stats/sign_test.cpp PROPERTIES COMPILE_OPTIONS -O2)

file(GLOB sources CONFIGURE_DEPENDS run/*.cpp measure/*.cpp)
list(REMOVE_ITEM sources ${readers})
friends4_add_untimed(friends4_measure SOURCES ${sources}
  LIBRARIES friends4_project friends4_readers friends4_report)

file(GLOB sources CONFIGURE_DEPENDS commands/options.cpp commands/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "(_test|_benchmark)[.]cpp$")
friends4_add_untimed(friends4_regress SOURCES ${sources} LIBRARIES friends4_measure)
friends4_add_untimed(friends4_regress_main SOURCES commands/main.cpp LIBRARIES friends4_regress)
friends4_add_program(friends4-regress OPTIMISED friends4_readers LIBRARIES friends4_regress_main)
add_subdirectory(run/agent)

friends4_add_program(friends4-calibration SOURCES commands/calibrate/calibration_benchmark.cpp
  LIBRARIES benchmark::benchmark)
add_dependencies(friends4-regress friends4-calibration)

if(FRIENDS4_PUZZLE)
  add_subdirectory(suite)
  add_subdirectory(pick)
  if(FRIENDS4_TESTS)
    file(GLOB sources CONFIGURE_DEPENDS stats/tests/*.cpp run/tests/*.cpp measure/tests/*.cpp
      commands/tests/*.cpp ../core/project/tests/*.cpp)
    friends4_add_tests(regress-tests SOURCES ${sources} LIBRARIES friends4_regress friends4_program_test)
    target_compile_definitions(regress-tests PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}"
      FAKES="${CMAKE_CURRENT_SOURCE_DIR}/run/tests/fakes")
    add_subdirectory(run/tests/fakes)
  endif()
endif()
