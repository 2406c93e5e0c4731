name: A job that loses the race with the commit fails
jobs:
  confirm: { model: order }
requests:
  - - transaction: [{ write: order }, { dispatch: confirm }]
schedule:
  - { run: r1, until: push confirm }
  - run: w1
expect:
  runs: []
  failed: [confirm]
  onDatabase: { runs: [confirm], failed: [] }
