name: b was queued twice
jobs:
  a: { tries: 2 }
requests:
  - - chain: [a, b]
schedule:
  - run: r1
  - { run: w1, until: push b }
  - crash: w1
expect:
  violates: chain-link-once
