name: The job claims the payment, and then charges
settings: { afterCommit: true }
jobs:
  charge:
    tries: 3
    do:
      - claim: payment
        do: [{ call: card }]
requests:
  - - transaction:
        - write: order
        - chain: [charge, reserve, receipt]
require: [card exactly once]
