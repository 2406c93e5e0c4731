name: batch.then fired before a had succeeded
jobs:
  a: { outcomes: [throw] }
  b: { tries: 2 }
requests:
  - - batch: [a, b]
schedule:
  - { refuse: w1, at: delete b }
expect:
  violates: batch-then-after-all
