name: "the chain called catch for a, and still ran b"
target: laravel-redis
finding: chain-ends-one-way
settings: { workers: 2 }
requests:
  - - chain: [a, b]
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - run: w2
expect:
  violates: chain-ends-one-way
