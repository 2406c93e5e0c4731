name: "the chain stopped at batch, which did not fail"
target: laravel-database
finding: chain-completes
jobs:
  a: { do: [{ add: [[c, d]] }] }
  c: { outcomes: [throw] }
requests:
  - - chain: [{ batch: [a], allowFailures: true }, b]
expect:
  violates: chain-completes
