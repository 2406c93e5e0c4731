name: A retried batch stays cancelled, so its guarded jobs do nothing
link: https://github.com/laravel/horizon/issues/1042
target: laravel-redis
jobs:
  x: { outcomes: [throw, ok], middleware: [skipIfBatchCancelled] }
requests:
  - - batch: [x]
schedule:
  - drain
  - retryBatch: batch
expect:
  runs: [x]
  failed: []
  batches: [{ pending: 0, cancelled: true }]
