# The readers of other programs' files, apart so that the fuzzers can link them.
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Iconv REQUIRED)
file(GLOB readers CONFIGURE_DEPENDS sample/results/*.cpp sample/callgrind_file.cpp)
add_library(friends4_readers STATIC ${readers})
target_link_libraries(friends4_readers PRIVATE nlohmann_json::nlohmann_json Iconv::Iconv)
friends4_build_quickly(friends4_readers)
# They read a file for each sample, within the time that is meant for measuring.
target_compile_options(friends4_readers PRIVATE -O1)

if(NOT FRIENDS4_PROGRAMS)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS bisect/*.cpp compare/*.cpp explain/*.cpp history/*.cpp
  init/*.cpp project/*.cpp rank/*.cpp sample/*.cpp)
list(REMOVE_ITEM sources ${readers})
friends4_add_untimed(friends4_regress SOURCES ${sources} LIBRARIES friends4_readers friends4_report)

friends4_add_untimed(friends4_regress_main SOURCES main.cpp LIBRARIES friends4_regress)
friends4_add_program(friends4-regress OPTIMISED friends4_readers LIBRARIES friends4_regress_main)
friends4_add_data(project/compile)
add_subdirectory(sample/agent)

friends4_add_program(friends4-calibration SOURCES calibration_benchmark.cpp LIBRARIES benchmark::benchmark)
add_dependencies(friends4-regress friends4-calibration)

if(FRIENDS4_TESTS AND FRIENDS4_PUZZLE)
  add_subdirectory(tests)
endif()
