name: Set up
description: Installs Rust, and restores the build and rollcheck's cache of tools.
inputs:
  tools:
    description: What tells this job's cache of tools from another's
    required: true
runs:
  using: composite
  steps:
    - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      shell: bash
    - uses: Swatinem/rust-cache@v2
      with:
        shared-key: debug
    - uses: actions/cache@v6
      with:
        path: ~/.cache/rollcheck/tools
        key: tools-${{ runner.os }}-${{ inputs.tools }}-${{ hashFiles('crates/cluster/src/tools/lock.json') }}
