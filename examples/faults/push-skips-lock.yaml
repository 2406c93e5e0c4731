name: Queue::push() takes no unique lock
jobs:
  u1: { class: Sync, unique: true }
  u2: { class: Sync, unique: true }
requests:
  - - push: u1
    - push: u2
expect: { runs: [u1, u2], violates: unique-excludes }
