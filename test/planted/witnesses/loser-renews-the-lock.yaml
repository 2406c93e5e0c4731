name: A dropped duplicate does not make the lock last longer
jobs:
  a: { unique: true, class: Report, uniqueFor: 30 }
  b: { unique: true, class: Report, uniqueFor: 30 }
  c: { unique: true, class: Report, uniqueFor: 30 }
requests:
  - - dispatch: a
  - - dispatch: b
  - - dispatch: c
schedule:
  - run: r1
  - advance: 20
  - run: r2
  - advance: 20
  - run: r3
expect:
  runs: [a, c]
