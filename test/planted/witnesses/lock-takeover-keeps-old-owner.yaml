name: A job that takes over an expired lock can give it up
jobs:
  a: { tries: 2, middleware: [{ withoutOverlapping: account, expireAfter: 60 }] }
  b: { middleware: [{ withoutOverlapping: account, expireAfter: 60 }] }
requests:
  - - dispatch: a
    - dispatch: b
schedule:
  - run: r1
  - { run: w1, until: run a }
  - crash: w1
  - advance: 90
expect:
  runs: [a, a, b]
  failed: []
