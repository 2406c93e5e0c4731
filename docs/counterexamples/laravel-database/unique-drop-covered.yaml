name: "b was dropped as a duplicate, but no twin reached the queue"
target: laravel-database
finding: unique-drop-covered
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - dispatch: a
  - - dispatch: b
schedule:
  - { run: r1, until: lock a }
  - crash: r1
expect:
  violates: unique-drop-covered
