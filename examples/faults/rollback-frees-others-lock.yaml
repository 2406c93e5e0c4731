name: The rollback of a chain that took no lock frees the lock of its twin
settings: { afterCommit: true }
jobs:
  u1: { class: Sync, unique: true }
  u2: { class: Sync, unique: true }
  u3: { class: Sync, unique: true }
requests:
  - - dispatch: u1
    - transaction: [{ chain: [u2] }]
      outcomes: [rollback]
    - dispatch: u3
expect: { runs: [u1, u3], violates: unique-excludes }
