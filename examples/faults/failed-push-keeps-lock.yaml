name: A push throws, and the unique lock stays
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
schedule:
  - { refuse: r1, at: push a }
expect: { runs: [], locks: [a], violates: unique-releases }
