name: b started before batch was done
target: laravel-database
finding: chain-in-order
settings: { workers: 2 }
jobs:
  a: { tries: 2, do: [{ add: [c] }] }
requests:
  - - chain: [{ batch: [a] }, b]
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - advance: 90
  - run: w2
  - run: w2
expect:
  violates: chain-in-order
