name: A unique job whose model was deleted keeps its lock
link: https://github.com/laravel/framework/issues/49890
fixedIn: [11.39.0]
jobs:
  sync: { unique: true, model: order }
requests:
  - - write: order
    - dispatch: sync
    - delete: order
expect:
  runs: []
  locks: [sync]
  violates: unique-releases
  onceFixed: { locks: [], violates: none }
