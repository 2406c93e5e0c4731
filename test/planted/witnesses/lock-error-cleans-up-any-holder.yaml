name: An error while asking for a lock leaves it with its holder
jobs:
  a: { unique: true, class: Report }
  b: { unique: true, class: Report }
  c: { unique: true, class: Report }
requests:
  - - dispatch: a
  - - dispatch: b
  - - dispatch: c
schedule:
  - run: r1
  - refuse: r2
  - run: r2
  - run: r3
expect:
  runs: [a]
