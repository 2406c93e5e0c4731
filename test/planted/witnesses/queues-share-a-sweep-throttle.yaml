name: A crashed job comes back on the second queue that a worker polls
settings: { queues: [high, default] }
jobs:
  a: { tries: 2 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - crash: w1
  - advance: 90
  - run: w1
expect:
  runs: [a, a]
