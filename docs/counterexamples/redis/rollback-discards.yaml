name: a ran although its transaction was undone
target: redis
finding: rollback-discards
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { run: r1, until: push a }
  - crash: r1
expect:
  violates: rollback-discards
