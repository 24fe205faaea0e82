name: Nightly matrix

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    outputs:
      legs: ${{ steps.legs.outputs.legs }}
      versions: ${{ steps.legs.outputs.versions }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          tools: none
      - run: cargo build --locked
      - uses: actions/upload-artifact@v7
        with:
          name: program
          path: target/debug/rollcheck
      - id: legs
        run: |
          VERSIONS=$(scripts/nightly --versions)
          export VERSIONS
          echo "versions=$VERSIONS" >>"$GITHUB_OUTPUT"
          legs=$(scripts/nightly --legs | jq -Rcn '[inputs | split(" ") | {version: .[0], backend: .[1], shard: .[2]}]')
          echo "legs=$legs" >>"$GITHUB_OUTPUT"
      # Fetched once, so that every shard plays the same commit. Without it, only master's legs fail.
      - run: scripts/fetch-master argocd-master
        continue-on-error: true
      - uses: actions/upload-artifact@v7
        with:
          name: master
          path: argocd-master

  leg:
    name: ${{ matrix.version }} on ${{ matrix.backend }}, ${{ matrix.shard }}
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.build.outputs.legs) }}
    env:
      ROLLCHECK: ./rollcheck
      VERSION: ${{ matrix.version }}
      BACKEND: ${{ matrix.backend }}
      SHARD: ${{ matrix.shard }}
      MASTER: ./argocd-master
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: program
      - uses: actions/cache@v6
        with:
          path: ~/.cache/rollcheck/tools
          key: tools-${{ runner.os }}-${{ matrix.version }}-${{ matrix.backend }}-${{ hashFiles('crates/cluster/src/tools/lock.json') }}
      - if: ${{ matrix.version == 'master' }}
        uses: actions/download-artifact@v8
        with:
          name: master
      - if: ${{ matrix.version == 'master' }}
        run: chmod +x argocd-master
      - run: chmod +x rollcheck && scripts/nightly --leg "$VERSION" "$BACKEND" "$SHARD" legs all
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: leg-${{ strategy.job-index }}
          path: legs
      - if: ${{ !cancelled() && matrix.backend == 'local' }}
        run: scripts/nightly --search "$VERSION" "$SHARD" searches
      - if: ${{ !cancelled() && matrix.backend == 'local' }}
        run: cat searches/*/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ always() && matrix.backend == 'local' }}
        uses: actions/upload-artifact@v7
        with:
          name: search-${{ strategy.job-index }}
          path: searches

  prove:
    name: The reference, the mutants and the promises
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          tools: check
      - run: scripts/nightly --prove proof all
      - if: ${{ !cancelled() }}
        run: cat proof/mutants.md proof/promises.md proof/reference/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: proof
          path: proof

  explain:
    name: explain against what happened next
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          tools: check
      - run: scripts/explain-check explained

  plan:
    name: plan against real syncs
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      SEEDS: 0..200
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
        with:
          tools: check
      - run: "cargo test --locked --test cluster predictions:: -- --nocapture"

  install:
    name: Install from git and from packages
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: ./.github/actions/setup
        with:
          tools: check
      - run: scripts/install-check

  report:
    needs: [build, leg]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    env:
      VERSIONS: ${{ needs.build.outputs.versions }}
      ROLLCHECK: ./rollcheck
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: program
      - uses: actions/download-artifact@v8
        with:
          pattern: leg-*
          path: legs
          merge-multiple: true
      - run: chmod +x rollcheck && scripts/nightly --merge legs merged
      - if: ${{ !cancelled() }}
        run: cat merged/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: merged
