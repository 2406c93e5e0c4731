name: A batch shows -1 pending jobs
link: https://github.com/laravel/horizon/issues/1073
settings: { workers: 2 }
jobs:
  slow: { tries: 2, timeout: 300, do: [{ sleep: 100 }] }
requests:
  - - batch: [slow]
schedule:
  - run: r1
  - run: w1
  - advance: 90
  - run: w2
expect:
  runs: [slow, slow]
  batches: [{ total: 1, pending: -1 }]
  violates: batch-counts-true
