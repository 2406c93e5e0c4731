name: A job that a slow worker releases keeps its attempts
settings: { workers: 2 }
jobs:
  a: { tries: 2, outcomes: [throw] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - run: w2
  - run: w1
expect:
  runs: [a, a, a]
