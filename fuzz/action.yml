name: friends4 fuzzing
description: Fuzzes a project's libFuzzer targets, and fails on a fault that the change has brought.
inputs:
  arguments:
    description: More for `friends4 fuzz`
    default: --seconds 300 --since HEAD^
runs:
  using: composite
  steps:
    # A cache cannot be overwritten, so each run saves its own and starts from the latest.
    - uses: actions/cache/restore@v5
      with:
        path: "~/.cache/ccache\n.fuzz/corpus"
        key: friends4-fuzz-${{ github.job }}-${{ github.run_id }}
        restore-keys: friends4-fuzz-${{ github.job }}-
    # With exec, the signal of a cancelled job reaches friends4, which then writes its reports.
    - shell: bash
      run: exec "$GITHUB_ACTION_PATH/../.ci/fuzz"
      env:
        ARGUMENTS: ${{ inputs.arguments }}
    - if: always()
      uses: actions/cache/save@v5
      with:
        path: "~/.cache/ccache\n.fuzz/corpus"
        key: friends4-fuzz-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
    - if: always()
      uses: actions/upload-artifact@v7
      with:
        name: friends4-fuzz-${{ github.job }}-${{ strategy.job-index }}
        path: ".fuzz/findings\n.fuzz/failed"
        include-hidden-files: true
        if-no-files-found: ignore
    # Code scanning may be off, or a fork's token may not write to it.
    - if: always()
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/friends4-fuzz.sarif
        category: friends4-fuzz
