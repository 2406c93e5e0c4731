name: A job times out in a transaction, its ROLLBACK is refused, and its failure is never recorded
target: laravel-redis
jobs:
  a: { do: [{ transaction: [{ sleep: 61 }] }] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - run: w1
  - refuse: w1
expect: { runs: [a], failed: [], violates: job-not-lost }
