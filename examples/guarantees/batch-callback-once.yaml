name: batch.finally fired twice
jobs:
  a: { do: [{ add: [b] }], outcomes: [throw] }
requests:
  - - batch: [a]
schedule:
  - run: r1
  - run: w1
  - retry: all
expect:
  violates: batch-callback-once
