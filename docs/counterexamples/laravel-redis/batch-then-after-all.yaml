name: batch.then fired before b had succeeded
target: laravel-redis
finding: batch-then-after-all
settings: { workers: 3 }
jobs:
  a: { tries: 2 }
requests:
  - - batch: [a, b]
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - { run: w2, until: reserve b }
  - run: w3
expect:
  violates: batch-then-after-all
