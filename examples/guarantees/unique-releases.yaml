name: "the lock a is held for good, with no job to free it"
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
schedule:
  - { refuse: r1, at: push a }
expect:
  violates: unique-releases
