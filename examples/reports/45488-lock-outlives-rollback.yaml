name: After a rollback, a deferred unique job can never be dispatched again
link: https://github.com/laravel/framework/issues/45488
fixedIn: [12.10.0]
settings: { afterCommit: true }
jobs:
  sync: { unique: true }
requests:
  - - { transaction: [{ dispatch: sync }], outcomes: [rollback] }
    - dispatch: sync
expect:
  runs: []
  violates: unique-releases
  onceFixed: { runs: [sync], violates: none }
