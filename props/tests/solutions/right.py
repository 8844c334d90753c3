def solution(m, n, board):
    columns = [[row[c] for row in reversed(board)] for c in range(n)]
    removed = 0
    while True:
        gone = set()
        for c, (a, b) in enumerate(zip(columns, columns[1:])):
            for r in range(1, min(len(a), len(b))):
                if a[r] == b[r] == a[r - 1] == b[r - 1]:
                    gone |= {(c, r), (c + 1, r), (c, r - 1), (c + 1, r - 1)}
        if not gone:
            return removed
        removed += len(gone)
        for c, r in sorted(gone, reverse=True):
            del columns[c][r]
