name: b started before a was done
target: bullmq
finding: chain-in-order
jobs:
  a: { outcomes: [throw] }
requests:
  - - chain: [a, b]
expect:
  violates: chain-in-order
