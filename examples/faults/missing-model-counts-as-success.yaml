name: A member is discarded because its model is gone, and then fires
jobs:
  a: { model: order, deleteWhenMissingModels: true }
requests:
  - - batch: [a]
expect: { runs: [], failed: [], callbacks: [batch.then, batch.finally], violates: batch-then-after-all }
