find_package(Boost REQUIRED CONFIG)

add_library(friends4_race OBJECT meters.cpp race.cpp stopwatch.cpp)
set_source_files_properties(race.cpp stopwatch.cpp PROPERTIES UNITY_GROUP timing)
set_target_properties(friends4_race PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(friends4_race PUBLIC friends4_board_io friends4_report benchmark::benchmark)

friends4_add_untimed(friends4_rank
  SOURCES command.cpp page.cpp pools.cpp ranking.cpp report.cpp sentences.cpp solutions.cpp
  LIBRARIES friends4_answers friends4_board_io friends4_build_context friends4_report
    friends4_solutions benchmark::benchmark Boost::headers ${CMAKE_DL_LIBS})
friends4_add_untimed(friends4_rank_main SOURCES main.cpp LIBRARIES friends4_rank)
friends4_add_program(friends4-bench OPTIMISED friends4_race friends4_core LIBRARIES friends4_rank_main)

if(FRIENDS4_TESTS)
  friends4_add_tests(rank-tests SOURCES tests/rank_test.cpp tests/ranking_test.cpp
    LIBRARIES friends4_race friends4_rank friends4_program_test)
endif()
