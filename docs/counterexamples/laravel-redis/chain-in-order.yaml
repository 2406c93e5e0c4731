name: b started before batch was done
target: laravel-redis
finding: chain-in-order
jobs:
  a: { do: [{ add: [c] }] }
requests:
  - - chain: [{ batch: [a] }, b]
schedule:
  - run: r1
  - { run: w1, until: push c }
  - crash: w1
expect:
  violates: chain-in-order
