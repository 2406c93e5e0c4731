name: A duplicate dispatch aborts the transaction that the lock table shares
target: laravel-database
settings: { databaseLocks: true }
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
    - transaction: [{ dispatch: a }, { dispatch: b }]
expect: { runs: [a] }
