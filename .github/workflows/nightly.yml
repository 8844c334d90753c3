name: Nightly fuzzing
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      # A cache cannot be overwritten, so each run saves its own and starts from the latest.
      - uses: actions/cache/restore@v4
        with:
          path: .fuzz/corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - run: ./run fuzz --seconds 3600
      - run: ./run fuzz merge
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: .fuzz/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reproducers
          path: .fuzz/findings
          include-hidden-files: true
