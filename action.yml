name: friends4 benchmark gate
description: Fails a pull request that makes a Google Benchmark program slower, and says where.
inputs:
  arguments:
    description: More for `friends4 bench compare`, such as --strict
    default: ""
runs:
  using: composite
  steps:
    # ccache serves both friends4's own build and the revisions'. A cache cannot be overwritten, so
    # each run saves its own and starts from the latest.
    - uses: actions/cache/restore@v5
      with:
        path: ~/.cache/ccache
        key: friends4-${{ github.job }}-${{ github.run_id }}
        restore-keys: friends4-${{ github.job }}-
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.ci/gate"'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        DESCRIPTION: >-
          ${{ github.event.pull_request.body || github.event.merge_group.head_commit.message
          || github.event.head_commit.message }}
    - if: always()
      uses: actions/cache/save@v5
      with:
        path: ~/.cache/ccache
        key: friends4-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
    - if: always()
      uses: actions/upload-artifact@v7
      with:
        name: friends4-${{ github.job }}-${{ strategy.job-index }}
        path: ${{ runner.temp }}/friends4
