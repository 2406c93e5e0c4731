name: "a started 3 times, and its limits allow 2"
target: laravel-database
settings: { workers: 2 }
jobs:
  a: { tries: 2, outcomes: [release] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - run: w2
expect:
  runs: [a, a, a]
