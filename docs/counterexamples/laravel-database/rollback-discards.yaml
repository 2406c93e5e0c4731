name: a ran although its transaction was undone
target: laravel-database
finding: rollback-discards
requests:
  - - { transaction: [{ dispatch: a }], connection: reporting, outcomes: [rollback] }
expect:
  violates: rollback-discards
