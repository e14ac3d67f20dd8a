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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # The corpus is other people's models, and isn't in the repository. The tests that read it show as ignored.
      - run: scripts/test
      - run: scripts/check-features

  golden:
    strategy:
      fail-fast: false
      matrix:
        include:
          # This runner has no GPU, so the adapter is WARP.
          - { os: windows-latest, backend: dx12 }
          - { os: macos-latest, backend: metal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
    steps:
      # Windows would otherwise check out the shaders with other line endings.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --all-targets
      - run: cargo test --locked --lib -- crowd::tests render::tests doctor
      - run: cargo run --locked -- doctor
