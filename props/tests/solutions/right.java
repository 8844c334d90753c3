class Solution {
  public int solution(int m, int n, String[] board) {
    char[][] cells = new char[m][];
    for (int r = 0; r < m; r++) cells[r] = board[r].toCharArray();
    int removed = 0;
    for (int before = -1; removed != before; ) {
      before = removed;
      boolean[][] gone = new boolean[m][n];
      for (int r = 1; r < m; r++) {
        for (int c = 1; c < n; c++) {
          char x = cells[r][c];
          if (x == 0 || x != cells[r - 1][c] || x != cells[r][c - 1] || x != cells[r - 1][c - 1]) continue;
          gone[r][c] = gone[r - 1][c] = gone[r][c - 1] = gone[r - 1][c - 1] = true;
        }
      }
      for (int c = 0; c < n; c++) {
        int floor = m - 1;
        for (int r = m - 1; r >= 0; r--) {
          if (gone[r][c]) removed++;
          else cells[floor--][c] = cells[r][c];
        }
        while (floor >= 0) cells[floor--][c] = 0;
      }
    }
    return removed;
  }
}
