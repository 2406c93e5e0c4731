name: A retried job fails again, and the batch counts a second failed job
jobs:
  a: { outcomes: [throw] }
requests:
  - - batch: [a]
schedule:
  - drain
  - retry: all
expect: { batches: [{ name: batch, total: 1, pending: 1, failed: 2, cancelled: true }], violates: batch-counts-true }
