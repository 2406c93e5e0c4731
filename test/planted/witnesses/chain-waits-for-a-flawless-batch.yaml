name: A chain goes on after a failure that its batch allows
jobs:
  a: { outcomes: [throw] }
requests:
  - - chain: [{ batch: [a, b], allowFailures: true }, c]
expect:
  runs: [a, b, c]
