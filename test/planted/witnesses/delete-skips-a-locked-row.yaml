name: A slow worker deletes its job although another is about to take it
target: laravel-database
settings: { workers: 2 }
jobs:
  a: { tries: 2 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - { run: w2, steps: 2 }
  - run: w1
  - crash: w2
expect:
  runs: [a]
