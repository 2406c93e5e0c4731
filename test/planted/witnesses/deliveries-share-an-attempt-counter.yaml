name: A slow worker's delete does not reset the attempts of the next delivery
settings: { workers: 2 }
jobs:
  a: { tries: 2 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - { run: w2, until: run a }
  - run: w1
  - crash: w2
expect:
  runs: [a, a]
  failed: [a]
