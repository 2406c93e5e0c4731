name: a ran although its transaction was undone
target: laravel-database
finding: rollback-discards
settings: { jobsConnection: separate }
requests:
  - - { transaction: [{ dispatch: a }], outcomes: [rollback] }
expect:
  violates: rollback-discards
