name: "a started 3 times, and its limits allow 2"
target: bullmq
finding: delivery-limit
jobs:
  a: { outcomes: [throw] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - crash: w1
  - advance: 90
  - run: w1
  - advance: 1
  - { run: w1, until: run a }
  - refuse: w1
expect:
  violates: delivery-limit
