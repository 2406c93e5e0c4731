name: "b was dropped as a duplicate, but no twin reached the queue"
jobs:
  a: { class: Twin, unique: true }
  b: { class: Twin, unique: true }
requests:
  - - dispatch: a
  - - dispatch: b
schedule:
  - { refuse: r1, at: push a }
expect:
  violates: unique-drop-covered
