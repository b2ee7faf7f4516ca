name: CI

on:
  push:
    branches: [main]
  pull_request:
  # Dependencies move even when this repository does not.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  list:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      steps: ${{ steps.list.outputs.steps }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: list
        run: .ci/run --list | jq -Rnr '"steps=\([inputs])"' >>"$GITHUB_OUTPUT"

  check:
    name: ${{ matrix.step }}
    needs: list
    runs-on: ubuntu-24.04
    container: rust:1.100-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        step: ${{ fromJSON(needs.list.outputs.steps) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
          post-cleanup: none
      - uses: ./.github/actions/ascon-vectors
      - run: .ci/run "$STEP"
        env:
          STEP: ${{ matrix.step }}

  # Emulation shows neither speed nor the behaviour of a real core.
  arm-hardware:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    env:
      EXPECTED_BACKEND: neon-sha3
      RUSTUP_TOOLCHAIN: "1.100"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/ascon-vectors
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked
      - run: cargo test --locked --workspace --test suite external -- --ignored
      - run: cargo run --locked --release -p speed
