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

  regressions:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      # The checkout is the merge of the pull request, so its first parent is the base.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - run: ./run bench compare HEAD^ HEAD --seconds 300 --markdown "$GITHUB_STEP_SUMMARY" --html comparison.html --json comparison.json
      - name: Explain what is slower
        if: failure()
        run: |
          slower=$(jq -r '[.benchmarks[] | select(.verdict == "slower").name][:3] | join("|")' comparison.json)
          [ -z "$slower" ] || ./run bench explain HEAD^ HEAD --filter "^($slower)$" --markdown "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: comparison
          path: comparison.html
