name: batch.finally fired twice
target: redis
finding: batch-callback-once
jobs:
  a: { do: [{ add: [b] }] }
  b: { do: [{ add: [c] }] }
requests:
  - - batch: [a]
schedule:
  - run: r1
  - { run: w1, until: count a }
  - drop: w1
expect:
  violates: batch-callback-once
