add_library(friends4_race OBJECT race.cpp stopwatch.cpp ../../core/support/meters/heap.cpp)
set_source_files_properties(race.cpp stopwatch.cpp PROPERTIES UNITY_GROUP timing)
set_target_properties(friends4_race PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_definitions(friends4_race PRIVATE FRIENDS4_HEAP_IS_TIMED)
target_link_libraries(friends4_race PUBLIC friends4_board_io friends4_report benchmark::benchmark)

friends4_add_untimed(friends4_pick
  SOURCES command.cpp json.cpp memoisation_check.cpp page.cpp picks.cpp pools.cpp report.cpp
    slices.cpp solutions.cpp
  LIBRARIES friends4_answers friends4_board_flags friends4_board_io friends4_build_context
    friends4_report friends4_solutions benchmark::benchmark Boost::headers ${CMAKE_DL_LIBS})
friends4_add_untimed(friends4_pick_main SOURCES main.cpp LIBRARIES friends4_pick)
friends4_add_program(friends4-bench OPTIMISED friends4_race friends4_core LIBRARIES friends4_pick_main)

if(FRIENDS4_TESTS)
  friends4_add_tests(pick-tests SOURCES tests/pick_test.cpp tests/picks_test.cpp
    LIBRARIES friends4_race friends4_pick friends4_program_test)
endif()
