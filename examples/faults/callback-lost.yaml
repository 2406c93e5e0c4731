name: A worker dies between the last count and the callbacks
requests:
  - - batch: [a]
schedule:
  - run: r1
  - { run: w1, until: count a }
  - crash: w1
expect: { runs: [a], callbacks: [batch.catch], violates: batch-settles }
