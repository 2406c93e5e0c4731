name: A crash during a release does not lose the job
target: redis
jobs:
  a: { tries: 2, outcomes: [throw, ok] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - { run: w1, steps: 1 }
  - crash: w1
expect:
  runs: [a, a]
