name: A job that is taken again after a crash is hidden from other workers
settings: { workers: 2 }
jobs:
  a: { tries: 3 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - crash: w1
  - advance: 90
  - { run: w1, until: reserve a }
  - run: w2
expect:
  runs: [a]
