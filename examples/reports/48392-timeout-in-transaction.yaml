name: A job times out inside a transaction, and its failure is not recorded
link: https://github.com/laravel/framework/issues/48392
fixedIn: [10.32.0, 11.39.0]
target: laravel-redis
jobs:
  x: { timeout: 10, do: [{ transaction: [{ sleep: 20 }] }] }
requests:
  - - batch: [x]
expect:
  failed: []
  violates: job-not-lost
  onceFixed: { failed: [x], violates: none }
