name: queue:clear removes a unique job and leaves its lock
target: laravel-redis
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - clear: default
expect: { runs: [], locks: [a], violates: unique-releases }
