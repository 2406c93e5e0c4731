name: A member fails because its model is gone, and its batch is never told
jobs:
  a: { model: order }
requests:
  - - batch: [a]
expect: { runs: [], failed: [a], callbacks: [], violates: batch-settles }
