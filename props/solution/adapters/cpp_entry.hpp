// Goes after the user's C++ code, so that `solution` may take its board in any way.
#undef int

// This overload serves a board that is taken by value or by const reference, with no second copy.
template <class Rows>
auto friends4_call(int m, int n, Rows& rows, int /*preferred*/)
    -> decltype(solution(m, n, std::move(rows))) {
  return solution(m, n, std::move(rows));
}

template <class Rows>
auto friends4_call(int m, int n, Rows& rows, long /*otherwise*/) -> decltype(solution(m, n, rows)) {
  return solution(m, n, rows);
}

extern "C" __attribute__((visibility("default"))) long friends4_solution(
    std::vector<std::string>& rows) {
  return friends4_call(static_cast<int>(rows.size()), static_cast<int>(rows[0].size()), rows, 0);
}
