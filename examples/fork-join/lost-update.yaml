name: Two workers read the same count, and the group never joins
target: examples/fork-join/sql-counter.ts
settings: { workers: 2 }
requests:
  - - batch: [x, y]
schedule:
  - run: r1
  - { run: w1, until: run x }
  - { run: w1, steps: 3 }
  - run: w2
expect: { runs: [x, y], callbacks: [], violates: batch-settles }
