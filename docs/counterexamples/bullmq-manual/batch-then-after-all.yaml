name: batch.then fired before a had succeeded
target: bullmq
finding: batch-then-after-all
jobs:
  a: { outcomes: [throw] }
requests:
  - - batch: [a]
expect:
  violates: batch-then-after-all
