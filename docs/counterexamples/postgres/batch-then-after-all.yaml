name: batch.then fired before a had succeeded
target: postgres
finding: batch-then-after-all
jobs:
  a: { model: row, deleteWhenMissingModels: true }
requests:
  - - batch: [a]
expect:
  violates: batch-then-after-all
