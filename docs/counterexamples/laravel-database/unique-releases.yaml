name: "the lock a is held for good, with no job to free it"
target: laravel-database
finding: unique-releases
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
    - clear: default
expect:
  violates: unique-releases
