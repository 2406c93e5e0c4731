name: The database queue's bulk push ignores afterCommit
link: https://github.com/laravel/framework/issues/60996
target: laravel-database
fixedIn: [13.25.0]
settings: { afterCommit: true, jobsConnection: separate }
requests:
  - - { transaction: [{ batch: [x] }], outcomes: [rollback] }
expect:
  runs: []
  violates: none
  onDatabase: { runs: [x], violates: rollback-discards }
  onceFixed: { runs: [], violates: none }
