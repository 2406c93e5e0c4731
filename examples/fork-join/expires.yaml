name: A child ends a day after its group was created
requests:
  - - batch: [x]
schedule:
  - run: r1
  - advance: 86400
expect: { runs: [x], callbacks: [], batches: [], violates: batch-settles }
