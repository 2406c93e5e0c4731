name: With allowFailures too, a broken chain keeps finally from firing
link: https://github.com/laravel/framework/issues/44111
jobs:
  a2: { outcomes: [throw] }
requests:
  - - { batch: [[a1, a2, a3], [b1, b2]], allowFailures: true }
expect:
  callbacks: [batch.catch]
  batches: [{ total: 5, pending: 2, failed: 1, cancelled: false }]
  violates: batch-settles
