name: The push fails, and the unique lock stays
link: https://github.com/laravel/framework/issues/48483
fixedIn: [13.37.0]
jobs:
  sync: { unique: true }
requests:
  - - dispatch: sync
  - - dispatch: sync
schedule:
  - { refuse: r1, at: push sync }
expect:
  runs: []
  violates: unique-releases
  onceFixed: { runs: [sync], violates: none }
