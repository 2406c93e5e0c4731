name: batch.then fired before b had succeeded
target: memory
finding: batch-then-after-all
settings: { workers: 2 }
jobs:
  a: { tries: 2 }
  b: { outcomes: [throw] }
requests:
  - - batch: [a, b]
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - run: w2
expect:
  violates: batch-then-after-all
