name: A job that ends leaves the lock of the twin that it dispatched
jobs:
  a: { unique: untilProcessing, class: Sync, do: [{ dispatch: b }] }
  b: { unique: untilProcessing, class: Sync }
  c: { unique: untilProcessing, class: Sync }
requests:
  - - dispatch: a
  - - dispatch: c
schedule:
  - run: r1
  - run: w1
  - run: r2
expect:
  runs: [a, b]
