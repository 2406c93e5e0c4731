name: batch.then fired twice
target: bullmq
finding: batch-callback-once
requests:
  - - batch: [a]
schedule:
  - run: r1
  - { run: w1, until: callback batch.finally }
  - crash: w1
expect:
  violates: batch-callback-once
