function solution(m, n, board) {
  let columns = [...board[0]].map((_, c) => board.map((row) => row[c]).reverse());
  let removed = 0;
  for (;;) {
    const gone = new Set();
    for (let c = 1; c < n; c++) {
      const [a, b] = [columns[c - 1], columns[c]];
      for (let r = 1; r < a.length; r++) {
        if (a[r] !== b[r] || a[r] !== a[r - 1] || a[r] !== b[r - 1]) continue;
        for (const back of [0, 1, m, m + 1]) gone.add(c * m + r - back);
      }
    }
    if (gone.size === 0) return removed;
    removed += gone.size;
    columns = columns.map((column, c) => column.filter((_, r) => !gone.has(c * m + r)));
  }
}
