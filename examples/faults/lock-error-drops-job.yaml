name: The insert of a unique lock fails, and the job is dropped as a duplicate of nothing
target: laravel-database
jobs:
  a: { unique: true }
requests:
  - - dispatch: a
schedule:
  - { refuse: r1, at: lock a }
expect: { runs: [], locks: [], violates: unique-drop-covered }
