name: A rollback undoes a database lock, and leaves its job in Redis
target: laravel-redis
settings: { databaseLocks: true }
jobs:
  a: { class: Sync, unique: true }
  b: { class: Sync, unique: true }
requests:
  - - { transaction: [{ dispatch: a }], outcomes: [rollback] }
    - dispatch: b
expect: { runs: [a, b], violates: unique-excludes }
