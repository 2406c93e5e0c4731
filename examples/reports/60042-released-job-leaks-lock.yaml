name: An until-processing job that WithoutOverlapping released never frees its lock
link: https://github.com/laravel/framework/issues/60042
# The fault came with 13.5.0, so 12 never had it.
fixedIn: [12.0.0, 13.24.0]
settings: { workers: 2 }
jobs:
  first: &sync
    class: Sync
    unique: untilProcessing
    tries: 3
    middleware: [{ withoutOverlapping: account, releaseAfter: 10 }]
  second: *sync
requests:
  - - dispatch: first
  - - dispatch: second
schedule:
  - run: r1
  - { run: w1, until: run first }
  - run: r2
  - run: w2
expect:
  runs: [first, second]
  locks: [Sync]
  violates: unique-releases
  onceFixed: { locks: [], violates: none }
