name: "batch shows 0 failed, and the truth is 1"
target: postgres
finding: batch-counts-true
jobs:
  a: { model: row }
requests:
  - - batch: [a]
expect:
  violates: batch-counts-true
