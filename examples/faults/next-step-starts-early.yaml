name: A member is counted twice, and the step after its batch starts early
jobs:
  x: { tries: 2 }
  y: { outcomes: [throw, ok], tries: 2, backoff: 600 }
requests:
  - - chain: [{ batch: [x, y] }, last]
schedule:
  - run: r1
  - { run: w1, until: count x }
  - crash: w1
expect: { runs: [x, y, x, last, y], violates: chain-in-order }
