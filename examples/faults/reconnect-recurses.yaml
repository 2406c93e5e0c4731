name: A rollback callback that needs the lost connection recurses until PHP dies
target: laravel-database
settings: { afterCommit: true, databaseLocks: true }
jobs:
  a: { unique: true }
  b: { tries: 2, do: [{ transaction: [{ dispatch: a }, { call: pause }, { write: order }] }] }
requests:
  - - dispatch: b
    - { dispatch: later, delay: 10 }
schedule:
  - run: r1
  - { run: w1, until: call pause }
  - { run: w1, steps: 1 }
  - drop: w1
# The worker is dead, so b is not released, and waits out retryAfter.
expect: { runs: [b, later, b, a] }
