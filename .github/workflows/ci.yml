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
      # Debian has no SeaweedFS, so .ci/run takes that from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  install:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint requirements.lock .
      - name: Start the installed server, and race on it
        run: python -I scripts/race_installed.py

  compose:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        include:
          - {service: server, url: "http://127.0.0.1:8420"}
          - {service: proxy, url: "http://127.0.0.1:8080"}
          - {service: https, url: "https://localhost"}
    env:
      SERVICE: ${{ matrix.service }}
      URL: ${{ matrix.url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint requirements.lock .
      - run: docker compose up --wait "$SERVICE"
      - name: Trust the certificate that Caddy makes for localhost
        if: matrix.service == 'https'
        timeout-minutes: 1
        run: |
          root=/data/caddy/pki/authorities/local/root.crt
          until docker compose cp "https:$root" "$RUNNER_TEMP/root.crt"; do sleep 1; done
          echo "SSL_CERT_FILE=$RUNNER_TEMP/root.crt" >> "$GITHUB_ENV"
          echo "CURL_CA_BUNDLE=$RUNNER_TEMP/root.crt" >> "$GITHUB_ENV"
      - name: Race, replace the containers, and read the race again
        run: |
          get() { curl --fail --silent --show-error --retry 10 --retry-all-errors "$URL/$1"; }
          get healthz
          raced=$(python -I scripts/race_installed.py --at "$URL")
          record=api/v1/matches/${raced##* }/record.jsonl
          get "$record" > before.jsonl
          docker compose --profile "*" down
          docker compose up --wait "$SERVICE"
          get "$record" > after.jsonl
          cmp before.jsonl after.jsonl
      - if: failure()
        run: docker compose --profile "*" logs
