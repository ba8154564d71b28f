# A tag such as v0.1.0 builds binaries, C libraries, wheels and an sdist, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MATURIN: maturin>=1.9.4,<2

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was linked with, so Linux builds in a container with an old one.
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-latest
            container: quay.io/pypa/manylinux_2_28_x86_64
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          # Cross-compiled, and tried under Rosetta, which the runner has.
          - target: x86_64-apple-darwin
            runner: macos-latest
            emulator: arch -x86_64
          - target: aarch64-apple-darwin
            runner: macos-latest
          - target: x86_64-pc-windows-msvc
            runner: windows-latest
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      NAME: ninefold-${{ matrix.target }}
      CARGO_BUILD_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Use the container's Python
        if: matrix.container
        run: echo /opt/python/cp313-cp313/bin >> "$GITHUB_PATH"
      - name: Build and try the binary
        run: |
          cargo install --locked --path . --target "$CARGO_BUILD_TARGET" --root "$NAME" --no-track
          "$NAME/bin/ninefold" data/sudoku.txt
      - name: Build the C library
        run: scripts/install-c "$PWD/$NAME"
      - name: Check that glibc 2.28 is enough
        if: runner.os == 'Linux'
        run: |
          for file in "$NAME/bin/ninefold" "$NAME"/lib/*.so; do
            needed=$(objdump -p "$file" | grep -o 'GLIBC_[0-9A-Z_.]*' | sort -V | tail -n 1)
            echo "$file needs $needed"
            printf '%s\n' "$needed" GLIBC_2.28 | sort -V --check
          done
      - name: Pack them with the manual
        run: |
          "$NAME/bin/ninefold" man "$NAME/man"
          mkdir -p "$NAME/completions" dist
          for shell in bash zsh fish powershell; do
            "$NAME/bin/ninefold" completions "$shell" > "$NAME/completions/ninefold.$shell"
          done
          cp -r README.md CHANGELOG.md LICENSE-* docs "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      # On Linux, maturin checks the wheel's glibc itself.
      - name: Build the wheel
        run: |
          python -m pip install "$MATURIN"
          maturin build --release --locked --target "$CARGO_BUILD_TARGET" --out dist \
            ${{ matrix.container && '--compatibility manylinux_2_28' || '' }}
      - name: Try the wheel
        run: |
          ${{ matrix.emulator }} python -m pip install --only-binary :all: dist/*.whl
          ${{ matrix.emulator }} python -m ninefold data/sudoku.txt
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@stable
      # No wheel fits free-threaded Python, so its users are the ones who need the sdist.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14t"
      - name: Build the sdist
        run: |
          python -m pip install "$MATURIN"
          maturin sdist --out dist
      - name: Try it
        run: |
          python -m pip install dist/*.tar.gz pytest
          python -m ninefold data/sudoku.txt
          python -m pytest bindings/python/tests/test_threads.py
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, sdist]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
