name: A rollback keeps the lock of a unique job that was dispatched in a committed savepoint
link: https://github.com/laravel/framework/issues/60482
fixedIn: [13.21.0]
settings: { afterCommit: true }
jobs:
  sync: { unique: true }
requests:
  - - transaction: [{ transaction: [{ dispatch: sync }] }]
      outcomes: [rollback]
    - dispatch: sync
expect:
  runs: []
  violates: unique-releases
  onceFixed: { runs: [sync], violates: none }
