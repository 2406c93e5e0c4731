# Copy to .github/workflows/. The target and the required guarantees come from queuecheck.config.yaml.
name: queuecheck
on:
  pull_request:
  schedule:
    - cron: '17 3 * * *'
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      # The runner has Postgres and Docker, so queuecheck starts its own servers.
      - run: npx queuecheck check --seed "$SEED" --runs 20000 --shard "$SHARD" --out queuecheck-out
        env:
          SEED: ${{ github.run_number }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: queuecheck-out/shard-*.json
          overwrite: true

  merge:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npx queuecheck merge shards --out report --html report/index.html --junit report/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: queuecheck-report
          path: report
          overwrite: true
