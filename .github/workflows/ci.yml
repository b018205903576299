name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    # As root on Debian, .ci/run installs Redis, Chromium, nginx and Node.js by itself.
    container: python:${{ matrix.python }}-trixie
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run
