name: A worker dies between the last count and the join
jobs:
  x: { tries: 2 }
requests:
  - - batch: [x]
schedule:
  - run: r1
  - { run: w1, until: count x }
  - crash: w1
expect: { runs: [x, x], callbacks: [], violates: batch-settles }
