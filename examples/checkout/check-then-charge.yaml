name: The job charges unless a payment is on record
settings: { afterCommit: true }
jobs:
  charge:
    tries: 3
    do:
      - unless: payment
        do: [{ call: card }, { write: payment }]
requests:
  - - transaction:
        - write: order
        - chain: [charge, reserve, receipt]
require: [card exactly once]
