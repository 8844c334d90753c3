name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git bzip2 ca-certificates
      - uses: actions/checkout@v7
      # .ci/run takes actionlint from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*' && .ci/run

  # These two run on main too, since a pull request can only start from main's caches.
  fuzz:
    runs-on: ubuntu-24.04
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ccache
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      # A cache cannot be overwritten, so each run saves its own and starts from the latest.
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/ccache
            .fuzz/corpus
          key: fuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-
      - run: .ci/install ccache && ./run fuzz --seconds 180 --markdown "$GITHUB_STEP_SUMMARY"
      - run: ./run fuzz coverage --since HEAD^ --markdown "$GITHUB_STEP_SUMMARY"
      - run: ./run fuzz merge
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: |
            .fuzz/findings
            .fuzz/failed
            .fuzz/coverage
          include-hidden-files: true

  regressions:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - uses: ./
        with:
          arguments: --seconds 600
