name: The job just charges the card
settings: { afterCommit: true }
jobs:
  charge:
    tries: 3
    do:
      - call: card
requests:
  - - transaction:
        - write: order
        - chain: [charge, reserve, receipt]
require: [card exactly once]
