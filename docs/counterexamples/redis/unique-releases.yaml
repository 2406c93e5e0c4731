name: "the lock a is held for good, with no job to free it"
target: redis
finding: unique-releases
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
schedule:
  - { run: r1, until: lock a }
  - crash: r1
expect:
  violates: unique-releases
