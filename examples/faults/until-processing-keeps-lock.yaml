name: A job that fails before its handler starts keeps its untilProcessing lock
jobs:
  a: { unique: untilProcessing }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - crash: w1
expect: { runs: [], failed: [a], locks: [a], violates: unique-releases }
