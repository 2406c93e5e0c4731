name: With deleteWhenMissingModels, it is deleted without a trace
jobs:
  confirm: { model: order, deleteWhenMissingModels: true }
requests:
  - - transaction: [{ write: order }, { dispatch: confirm }]
schedule:
  - { run: r1, until: push confirm }
  - run: w1
expect:
  runs: []
  failed: []
  violates: job-not-lost
  onDatabase: { runs: [confirm], violates: none }
