find_package(Boost REQUIRED CONFIG)

add_library(friends4_machine STATIC machine.cpp)
file(GLOB sources CONFIGURE_DEPENDS pairs/*.cpp ranking/*.cpp)
friends4_add_untimed(friends4_report SOURCES charts.cpp statistics.cpp ${sources}
  LIBRARIES friends4_machine friends4_outputs)
target_link_libraries(friends4_report PRIVATE Boost::headers)
