name: A worker sees that another has cancelled the batch
settings: { workers: 2 }
jobs:
  b: { outcomes: [fail] }
  c: { middleware: [skipIfBatchCancelled] }
requests:
  - - batch: [a, b, c]
      progress: [{ call: report }]
schedule:
  - run: r1
  - run: w1
  - run: w2
  - run: w1
expect:
  runs: [a, b]
