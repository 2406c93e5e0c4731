name: A member is counted before the batch's total has been committed
target: laravel-redis
requests:
  - - transaction: [{ batch: [a] }]
schedule:
  - { run: r1, until: push a }
  - run: w1
expect: { runs: [a], callbacks: [], violates: batch-settles }
