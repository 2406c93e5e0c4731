name: With database locks, a duplicate dispatch aborts the Postgres transaction
link: https://github.com/laravel/framework/issues/36280
target: laravel-database
fixedIn: [13.39.0]
settings: { databaseLocks: true }
jobs:
  sync: { unique: true }
requests:
  - - dispatch: sync
    - transaction: [{ dispatch: sync }, { dispatch: confirm }]
expect:
  runs: [sync]
  dropped: []
  onceFixed: { runs: [sync, confirm], dropped: [sync] }
