name: a ran although its transaction was undone
target: postgres
finding: rollback-discards
settings: { jobsConnection: separate }
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { run: r1, until: push a }
  - crash: r1
expect:
  violates: rollback-discards
