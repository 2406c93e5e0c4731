name: b was queued twice
target: memory
finding: chain-link-once
settings: { workers: 2 }
jobs:
  a: { tries: 2 }
requests:
  - - chain: [a, b]
schedule:
  - run: r1
  - { run: w1, until: push b }
  - advance: 90
  - run: w2
expect:
  violates: chain-link-once
