name: A rollback forgets the lock that was taken in a committed savepoint
settings: { afterCommit: true }
jobs:
  a: { unique: true }
requests:
  - - transaction:
        - transaction: [{ dispatch: a }]
      outcomes: [rollback]
expect: { runs: [], locks: [a], violates: unique-releases }
