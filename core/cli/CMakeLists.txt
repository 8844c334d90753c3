# Boards from the user's files and drawn as text, for all the puzzle's programs.
friends4_add_untimed(friends4_board_io SOURCES board_input.cpp drawing.cpp LIBRARIES friends4::core)
# `solve --json` prints each board through it.
target_compile_options(friends4_board_io PRIVATE -O2)

friends4_add_untimed(friends4_main SOURCES explain_reading.cpp main.cpp LIBRARIES friends4_board_io)
friends4_add_program(friends4 SOURCES solve_command.cpp OPTIMISED friends4_core LIBRARIES friends4_main)
