// Appended to the user's code. It calls `solution`, which may take its board by value or reference.
#undef int  // Contest code often has `#define int long long`.

// Calls `solution` with the board moved. The argument 0 selects this overload, unless `solution`
// takes a non-const reference: then SFINAE leaves only the next one.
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
