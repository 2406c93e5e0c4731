name: batch.then fired before a had succeeded
target: redis
finding: batch-then-after-all
jobs:
  a: { model: row, deleteWhenMissingModels: true }
requests:
  - - batch: [a]
expect:
  violates: batch-then-after-all
