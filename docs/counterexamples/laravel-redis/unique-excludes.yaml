name: b was queued beside its twin a
target: laravel-redis
finding: unique-excludes
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - dispatch: a
  - - dispatch: b
schedule:
  - { run: r1, until: push a }
  - drop: r1
expect:
  violates: unique-excludes
