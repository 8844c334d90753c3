// Goes after the user's C++ code, so that `solution` may take its board in any way.
#undef int  // Contest code often has `#define int long long`.

// The argument 0 prefers this overload, which moves the board. If `solution` takes a non-const
// reference, SFINAE leaves the next one.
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
