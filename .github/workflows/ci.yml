# Runs the tests, and builds and tries the compiled wheels, on Linux, Windows and macOS.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # A player may have no compiler, so every dependency must have a wheel.
  PIP_ONLY_BINARY: ":all:"

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install what the tests in a real window need
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y xvfb xdotool x11-xkb-utils
      - run: python tools/run.py test -m "not long"

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.12", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python tools/run.py compile --wheel dist
      - name: Show why the build failed
        if: failure()
        run: cat racer/_compiled/*.log
      - name: Compare the compiled tick with its source
        run: python tools/run.py test -m "long or not long" tests/compiled
      - name: Install the wheel, and try it
        run: |
          python -m pip install dist/*.whl
          python tools/try_install.py --compiled
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}-${{ matrix.python }}
          path: dist/*.whl
          if-no-files-found: error
