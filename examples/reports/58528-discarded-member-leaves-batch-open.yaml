name: A member that is discarded for a missing model leaves its batch open
link: https://github.com/laravel/framework/issues/58528
fixedIn: [12.51.0]
jobs:
  x: { model: order, deleteWhenMissingModels: true }
requests:
  - - write: order
    - batch: [x, y]
    - delete: order
expect:
  callbacks: []
  violates: batch-settles
  onceFixed: { callbacks: [batch.then, batch.finally], violates: job-not-lost, holds: [batch-settles] }
