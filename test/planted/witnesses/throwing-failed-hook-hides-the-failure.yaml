name: A failure is recorded although failed() throws
jobs:
  a: { outcomes: [throw], failed: [{ throw: oops }] }
requests:
  - - dispatch: a
expect:
  failed: [a]
