# A user's project: its settings, revisions and builds. It knows nothing of boards.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
friends4_add_untimed(friends4_project SOURCES ${sources})
friends4_add_data(compile)
