name: "the chain stopped at a, which did not fail"
target: laravel-database
finding: chain-completes
jobs:
  b: { class: Twin, unique: true }
  c: { class: Twin, unique: true }
requests:
  - - chain: [a, b]
    - dispatch: c
expect:
  violates: chain-completes
