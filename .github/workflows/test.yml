name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, make: make }
          - { os: macos-latest, make: make }
          - { os: windows-latest, make: .\make }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: ${{ matrix.make }} test
        env:
          CI: "" # so that the browser's tests skip where there is no Chromium
