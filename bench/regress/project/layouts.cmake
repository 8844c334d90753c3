# Added to each revision's own CMake code, to build FRIENDS4_TARGET for `friends4 bench`.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  return()
endif()

# Line tables in the DWARF that Valgrind reads, and sections for the linker to shuffle. Aligned
# functions keep their loops' places within cache lines, wherever they are put.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-gdwarf-4;-g1;-ffunction-sections;-falign-functions=64>")
# So that LD_LIBRARY_PATH can lead a kept program to its own revision's shared libraries.
add_link_options(LINKER:--enable-new-dtags)

function(friends4_list_executables folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      list(APPEND executables ${target})
    endif()
  endforeach()
  foreach(inner IN LISTS folders)
    friends4_list_executables("${inner}")
  endforeach()
  set(executables ${executables} PARENT_SCOPE)
endfunction()

function(friends4_add_layouts)
  set(executables)
  friends4_list_executables("${CMAKE_SOURCE_DIR}")
  list(FIND executables "${FRIENDS4_TARGET}" place)
  if(place EQUAL -1)
    list(JOIN executables ", " names)
    message(FATAL_ERROR " No executable target is called '${FRIENDS4_TARGET}'. There are: ${names}.\n"
      " Name one with --target, or switch it on with --cmake-arg=-DOPTION=ON.")
  endif()
  set_property(TARGET ${FRIENDS4_TARGET} PROPERTY CXX_LINKER_LAUNCHER
    bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link-layouts" "${FRIENDS4_OUTPUT}" ${FRIENDS4_LAYOUTS})
endfunction()
cmake_language(DEFER CALL friends4_add_layouts)
