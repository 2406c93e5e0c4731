name: "batch shows 2 failed, and the truth is 1"
target: postgres
finding: batch-counts-true
jobs:
  a: { outcomes: [throw] }
requests:
  - - batch: [a]
schedule:
  - run: r1
  - run: w1
  - retry: all
expect:
  violates: batch-counts-true
