name: "the chain called catch for a, and still ran b"
requests:
  - - chain: [a, b]
schedule:
  - run: r1
  - { run: w1, until: push b }
  - drop: w1
expect:
  violates: chain-ends-one-way
