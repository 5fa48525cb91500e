name: Wheels and conformance

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build and install the wheel
        run: scripts/setup test
      - uses: actions/upload-artifact@v4
        # The Linux wheel that is built here needs this machine's glibc. The release job builds the portable one.
        if: runner.os != 'Linux'
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error
      - name: Test the Rust crates
        run: cargo test --workspace --exclude computer-use-bindings
      - name: Run the conformance suite
        if: ${{ !cancelled() }}
        run: .venv/bin/pytest tests/conformance
      - name: Drive the calculator
        if: ${{ !cancelled() }}
        run: .venv/bin/pytest tests/test_self_test.py

  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the desktop and the apps
        run: scripts/setup demo
      - name: Build the manylinux wheel and the sdist, and try each way of installing
        run: scripts/check-release
      - uses: actions/upload-artifact@v4
        with:
          name: manylinux-wheel-and-sdist
          path: dist/release/*
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build and install the wheel
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          python -m venv .venv
          .venv/Scripts/python -m pip install "pip>=25.1"
          .venv/Scripts/python -m pip install --group dev
          .venv/Scripts/maturin build --release -o dist
          .venv/Scripts/python -m pip install (Get-Item dist/*.whl).FullName
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-windows
          path: dist/*.whl
          if-no-files-found: error
      - name: Test the Rust crates
        run: cargo test --workspace --exclude computer-use-bindings
      - name: Run the conformance suite
        if: ${{ !cancelled() }}
        run: .venv/Scripts/pytest tests/conformance tests/windows
      - name: Drive the calculator
        if: ${{ !cancelled() }}
        run: .venv/Scripts/pytest tests/test_self_test.py
