name: ClusterFuzzLite
on:
  pull_request:
  schedule:
    - cron: "43 */6 * * *"
    - cron: "13 3 * * *"
permissions:
  contents: read
  actions: read # The corpus is kept as an artifact.

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    env:
      MODE: ${{ github.event_name == 'pull_request' && 'code-change' || github.event.schedule == '13 3 * * *' && 'prune' || 'batch' }}
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        if: env.MODE != 'prune' || matrix.sanitizer == 'address'
        with:
          mode: ${{ env.MODE }}
          sanitizer: ${{ matrix.sanitizer }}
          fuzz-seconds: ${{ env.MODE == 'batch' && 3600 || 600 }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
