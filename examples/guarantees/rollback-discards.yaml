name: a ran although its transaction was undone
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { refuse: r1, at: commit }
expect:
  violates: rollback-discards
