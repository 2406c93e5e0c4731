name: The job charges with an idempotency key
settings: { afterCommit: true }
jobs:
  charge:
    tries: 3
    do:
      - { call: card, key: order }
requests:
  - - transaction:
        - write: order
        - chain: [charge, reserve, receipt]
require: [card exactly once]
