name: A slow worker deletes its job although another has taken it again
settings: { workers: 2 }
jobs:
  a: { tries: 3 }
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
