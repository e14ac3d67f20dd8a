name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # The corpus is other people's models, and isn't in the repository. With CI=true its absence would be a failure.
      - run: CI=false scripts/test
      - run: scripts/check-features

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --all-targets
