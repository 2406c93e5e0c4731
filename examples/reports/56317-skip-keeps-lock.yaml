name: Skip middleware leaves an until-processing lock held
link: https://github.com/laravel/framework/issues/56317
fixedIn: [12.21.0]
jobs:
  sync: { unique: untilProcessing, middleware: [skip] }
requests:
  - - dispatch: sync
expect:
  runs: []
  locks: [sync]
  violates: unique-releases
  onceFixed: { locks: [], violates: none }
