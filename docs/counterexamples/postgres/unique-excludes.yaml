name: a was queued beside its twin b
target: postgres
finding: unique-excludes
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - batch: [a, b]
expect:
  violates: unique-excludes
