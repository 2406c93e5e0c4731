name: "a started 3 times, and its limits allow 2"
target: bullmq
finding: delivery-limit
settings: { workers: 2 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - advance: 90
  - run: w2
  - advance: 1
  - { run: w1, until: run a }
  - advance: 90
expect:
  violates: delivery-limit
