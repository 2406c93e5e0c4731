name: a was queued beside its twin a
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
    - chain: [a]
expect:
  violates: unique-excludes
