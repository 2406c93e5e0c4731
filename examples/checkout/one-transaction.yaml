name: The order and its first job commit together, on the database queue
jobs:
  charge:
    tries: 3
    do:
      - { call: card, key: order }
requests:
  - - transaction:
        - write: order
        - chain: [charge, reserve, receipt]
require: [card at most once, commit-delivers]
