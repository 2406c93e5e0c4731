name: a was queued beside its twin b
target: laravel-database
finding: unique-excludes
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - batch: [a, b]
expect:
  violates: unique-excludes
