# Copies the kernel file FROM to TO with faults in it, each behind its switch in faults.hpp.
file(READ ${FROM} code)
get_filename_component(file ${FROM} NAME)

function(plant anchor replacement)
  string(FIND "${code}" "${anchor}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "${file} no longer has \"${anchor}\": update ${CMAKE_CURRENT_LIST_FILE}")
  endif()
  string(REPLACE "@" "${anchor}" replacement "${replacement}")
  string(REGEX REPLACE "has\\(([a-z_0-9]+)\\)" "planted::has(planted::\\1)" replacement "${replacement}")
  string(REPLACE "${anchor}" "${replacement}" code "${code}")
  set(code "${code}" PARENT_SCOPE)
endfunction()

# In a replacement, @ stands for the code that was there.
if(file STREQUAL grid.cpp)
  plant("cell != empty_cell" "(@ || has(empty_cells_match))
    && !(has(letter_as_empty_marker) && cell == 'X' - 'A')
    && !(has(m_and_n_swapped) && row + 1 >= cells_.size() / rows)
    && !(has(erasing_while_scanning) && (marks[row] || marks[row + 1]))
    && !(has(last_column_skipped) && right == last_column)
    && !(has(seam_above_row_16) && row == 15)")
  plant("row + 1 < rows" "@ + (has(wrap_to_next_column) && right != last_column)")
  plant("marks[row] = marks[row + 1]" "if (has(overlaps_counted_twice)) twice_ += marks[row]; @")
  plant("int count = 0" "@ + std::exchange(twice_, 0)")
  plant("return count" "if (has(counter_wraps_at_256)) count %= 256; @")
  plant("std::size_t rows_;" "int twice_ = 0; @")
  plant("std::size_t height = 0;" "@ const Cell top = column[rows - 1];
    for (std::size_t row = 0; has(falls_one_step) && row + 1 < rows; ++row)
      if (column[row] == empty_cell) std::swap(column[row], column[row + 1]);
    if (has(falls_one_step)) continue;")
  plant("column + rows, empty_cell" "column + rows, has(top_cell_not_cleared) ? top : empty_cell")
  # Several of these would go on for ever, and the checks are to see their answers.
  plant("return play_rounds" "planted::misbehave(board);
    if (has(one_small_board) && to_text(board) == \"ABA\\nBAB\\n\") return {4, 1};
    max_rounds = std::min(max_rounds, has(rounds_capped) ? 64 : int(board.size().area())); @")
elseif(file STREQUAL bitplanes.cpp)
  plant("change.columns & 1" "@ & !has(neighbours_not_rechecked)")
elseif(file STREQUAL simd.cpp)
  plant("longer_side(boards[1])" "has(second_of_pair_unchecked) ? 0 : @")
elseif(file STREQUAL stack-inl.hpp)
  plant("const WordVector neighbour" "if (has(fifth_bit_lost) && plane == 4) break; @")
  plant("level_above = level" "if (!has(carry_between_words_lost)) @")
elseif(file STREQUAL lanes-inl.hpp)
  plant("Plane fallen;" "@ for (int column = 0; has(one_pattern_of_holes) && column < Width; ++column)
    if (lane(marks, column) == 0x2F3A0000) set_lane(marks, column, 0x2F3C0000);")
endif()

file(WRITE ${TO} "${code}")
