name: batch.finally fired twice
target: redis
finding: batch-callback-once
settings: { workers: 2 }
jobs:
  a: { do: [{ add: [b] }] }
requests:
  - - batch: [a]
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - run: w2
expect:
  violates: batch-callback-once
