name: A slow worker does not free the lock of its job's next delivery
settings: { workers: 2 }
jobs:
  a: { tries: 2, middleware: [{ withoutOverlapping: account, expireAfter: 60 }] }
  b: { middleware: [{ withoutOverlapping: account, expireAfter: 60, dontRelease: true }] }
requests:
  - - dispatch: a
  - - dispatch: b
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - { run: w2, until: run a }
  - run: w1
  - run: r2
  - run: w1
expect:
  runs: [a, a]
