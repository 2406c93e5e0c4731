name: An until-processing job that WithoutOverlapping released holds no lock
link: https://github.com/laravel/framework/issues/48013
fixedIn: [11.40.0]
settings: { workers: 2 }
jobs:
  first: &sync
    class: Sync
    unique: untilProcessing
    tries: 3
    middleware: [{ withoutOverlapping: account, releaseAfter: 10 }]
  second: *sync
  third: *sync
requests:
  - - dispatch: first
  - - dispatch: second
  - - dispatch: third
schedule:
  - run: r1
  - { run: w1, until: run first }
  - run: r2
  - run: w2
  - run: r3
expect:
  dropped: []
  violates: unique-excludes
  onceFixed: { dropped: [third], violates: none }
