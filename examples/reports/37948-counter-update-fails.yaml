name: The counter update fails, and the batch never completes
link: https://github.com/laravel/framework/issues/37948
requests:
  - - batch: [x, y]
schedule:
  - { refuse: w1, at: count x }
expect:
  runs: [x, y]
  failed: [x]
  callbacks: [batch.catch, batch.finally]
  batches: [{ total: 2, pending: 1 }]
  violates: batch-counts-true
