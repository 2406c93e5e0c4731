name: Middleware releases an untilProcessing job on its last try, and its lock stays
settings: { workers: 2 }
jobs:
  a: { middleware: [{ withoutOverlapping: key }] }
  u: { unique: untilProcessing, middleware: [{ withoutOverlapping: key }] }
requests:
  - - dispatch: a
    - dispatch: u
schedule:
  - run: r1
  - { run: w1, until: run a }
  - run: w2
expect: { runs: [a], failed: [u], locks: [u], violates: unique-releases }
