name: ClusterFuzzLite
on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "43 */6 * * *"
    - cron: "13 3 * * *"
permissions:
  contents: read
  actions: read # Builds, corpora and coverage are kept as artifacts.

jobs:
  # A crash that this build has too is not held against a pull request.
  upload-build:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      - uses: actions/checkout@v7
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          upload-build: true

  fuzz:
    if: github.event_name == 'pull_request' || github.event.schedule == '43 */6 * * *'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      actions: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      - uses: actions/checkout@v7
      - id: build
        uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ github.event_name == 'pull_request' && 'code-change' || 'batch' }}
          fuzz-seconds: ${{ github.event_name == 'pull_request' && 600 || 3600 }}
          sanitizer: ${{ matrix.sanitizer }}
          parallel-fuzzing: true
          output-sarif: true
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - if: ${{ !cancelled() && hashFiles('cifuzz-sarif/results.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: cifuzz-sarif/results.sarif
          category: fuzz-${{ matrix.sanitizer }}

  # With the coverage, a pull request runs only the targets that its change can reach.
  upkeep:
    if: github.event.schedule == '13 3 * * *'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - {mode: prune, sanitizer: address}
          - {mode: coverage, sanitizer: coverage}
    steps:
      - uses: actions/checkout@v7
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ matrix.mode }}
          fuzz-seconds: 600
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
