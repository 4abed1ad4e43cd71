name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  container:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - name: Start the Compose file, and wait for its health checks
        run: |
          for name in ARAUTO_ADMIN_KEY ARAUTO_ENCRYPTION_KEY POSTGRES_PASSWORD; do
            echo "$name=$(openssl rand -hex 32)"
          done > .env
          docker compose up --build --wait
          curl --fail http://127.0.0.1:8470/portal
