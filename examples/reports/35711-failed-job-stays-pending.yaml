name: With allowFailures, a failed job stays pending and then never fires
link: https://github.com/laravel/framework/issues/35711
jobs:
  x: { outcomes: [throw] }
requests:
  - - { batch: [x, y], allowFailures: true }
expect:
  callbacks: [batch.catch, batch.finally]
  batches: [{ total: 2, pending: 1, failed: 1 }]
  violates: none
