name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git bzip2 ca-certificates ccache
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*' && .ci/nightly

  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      # A cache cannot be overwritten, so each run saves its own and starts from the latest.
      - uses: actions/cache/restore@v5
        with:
          path: .fuzz/corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - run: ./run fuzz --seconds 3600 --keep-going --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        run: ./run fuzz merge
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: .fuzz/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: reproducers
          path: |
            .fuzz/findings
            .fuzz/failed
          include-hidden-files: true

  properties:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: ./run props --seed "$GITHUB_RUN_ID" --cases 100000 --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        run: ./run props --exhaustive --markdown "$GITHUB_STEP_SUMMARY"

  mutants:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
      - run: ./run props mutate --sample 400 --seed "$GITHUB_RUN_ID" --shard ${{ matrix.shard }}/8 --markdown "$GITHUB_STEP_SUMMARY"

  history:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Measure the last week's commits
        run: |
          start=$(git rev-list -1 --first-parent --before='1 week ago' HEAD)
          start=${start:-$(git rev-list --first-parent --max-parents=0 HEAD)}
          [ "$start" = "$GITHUB_SHA" ] || ./run bench history "$start..HEAD" --markdown "$GITHUB_STEP_SUMMARY" --html history.html
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: history
          path: history.html
