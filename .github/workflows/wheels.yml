name: wheels

# Each wheel is an artifact of the run, and serves every Python from 3.10 on.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      # Windows would otherwise check out the shaders with other line endings, and the links to the licences as text.
      - run: git config --global core.autocrlf false && git config --global core.symlinks true
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.10" }
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --manifest-path crates/throng-py/Cargo.toml --out dist
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes mesa-vulkan-drivers
      - shell: bash
        run: |
          python -m pip install dist/*.whl
          throng --version
          python -c "import throng; assert throng.Scene(actors=20).render(size=(320, 180)).ids.any()"
      - uses: actions/upload-artifact@v4
        with: { name: "wheel-${{ matrix.os }}", path: dist }
