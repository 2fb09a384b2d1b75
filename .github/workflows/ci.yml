name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks-and-figures:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: downloads
          key: studies-${{ hashFiles('resources/studies.yaml') }}
      - name: Regenerate the papers' figures and compare their numbers
        run: .ci/figures
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: papers-report
          path: |
            results/papers/report.html
            results/papers/*.tsv
            results/papers/figures
      - name: Lint and test, with the downloaded studies
        if: ${{ !cancelled() }}
        run: |
          mkdir "$RUNNER_TEMP/data"
          ln -s "$PWD/downloads" "$RUNNER_TEMP/data/mirror"
          FEWGENES_DATA="$RUNNER_TEMP/data" .ci/check
