name: rollcheck
description: Installs rollcheck, runs one of its commands, writes the job's summary and keeps the report.
inputs:
  command:
    description: What follows `rollcheck`, such as `plan . --argocd 3.4`. Quotes group words, and nothing is expanded.
    required: true
  version:
    description: The release of rollcheck, such as v0.1.0. The default is the action's own tag, or else the latest.
    default: ""
  diff:
    description: With `plan --since`, `true` adds each object's changed lines, without Secrets' values.
    default: "false"
  artifact:
    description: The name under which the report is kept
    default: rollcheck-report
runs:
  using: composite
  steps:
    - name: Install rollcheck
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases
        VERSION: ${{ inputs.version || github.action_ref }}
      run: |
        if [[ $VERSION = v*.*.* ]]; then url=$RELEASES/download/$VERSION; else url=$RELEASES/latest/download; fi
        "$GITHUB_ACTION_PATH/scripts/install-release" "$url" "$RUNNER_TEMP/rollcheck"
        echo "$RUNNER_TEMP/rollcheck" >>"$GITHUB_PATH"
    - id: key
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
      run: echo "digest=$({ cat "$RUNNER_TEMP/rollcheck/rollcheck"; echo "$COMMAND"; } | sha256sum | cut -c1-16)" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v6
      with:
        path: ~/.cache/rollcheck/tools
        key: rollcheck-${{ runner.arch }}-${{ steps.key.outputs.digest }}
        restore-keys: rollcheck-${{ runner.arch }}-
    - name: Run rollcheck
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ROLLCHECK_DIFF: ${{ inputs.diff }}
        ROLLCHECK_OUT: ${{ runner.temp }}/rollcheck-out
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/rollcheck-out
        if-no-files-found: ignore
