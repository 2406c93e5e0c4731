name: b was queued beside its twin a
target: memory
finding: unique-excludes
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - push: a
    - push: b
expect:
  violates: unique-excludes
