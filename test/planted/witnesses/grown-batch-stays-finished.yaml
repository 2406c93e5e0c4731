name: A finished batch that grows is unfinished again
jobs:
  b: { outcomes: [fail] }
requests:
  - - batch: [a]
      allowFailures: true
      then: [{ claim: extended, do: [{ add: [b] }] }]
expect:
  runs: [a, b]
