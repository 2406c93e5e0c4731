name: The lock of a request that crashed expires
jobs:
  a: { unique: true, class: Report, uniqueFor: 30 }
  b: { unique: true, class: Report, uniqueFor: 30 }
requests:
  - - dispatch: a
  - - dispatch: b
schedule:
  - { run: r1, until: lock a }
  - crash: r1
  - advance: 60
expect:
  runs: [b]
