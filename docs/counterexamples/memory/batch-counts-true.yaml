name: "batch shows 0 total, and the truth is 1"
target: memory
finding: batch-counts-true
requests:
  - - batch: [a]
schedule:
  - { run: r1, until: push a }
  - crash: r1
expect:
  violates: batch-counts-true
