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

  # It runs on main too, since a pull request can only start from main's caches.
  regressions:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - uses: ./
        with:
          arguments: --seconds 600
