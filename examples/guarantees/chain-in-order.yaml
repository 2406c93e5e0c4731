name: c started before batch was done
settings: { workers: 2 }
jobs:
  a: { tries: 0 }
  b: { tries: 2, outcomes: [release] }
requests:
  - - chain: [{ batch: [a, b] }, c]
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - run: w2
expect:
  violates: chain-in-order
