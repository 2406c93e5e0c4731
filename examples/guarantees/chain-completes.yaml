name: "the chain stopped at a, which did not fail"
jobs:
  b: { unique: true }
requests:
  - - chain: [a, b]
    - dispatch: b
expect:
  violates: chain-completes
