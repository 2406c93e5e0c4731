name: A job that looks the row up itself throws, and its retry hides the race
jobs:
  confirm: { tries: 2, do: [{ read: order }] }
requests:
  - - transaction: [{ write: order }, { dispatch: confirm }]
schedule:
  - { run: r1, until: push confirm }
  - run: w1
expect:
  runs: [confirm, confirm]
  failed: []
  violates: commit-before-run
  onDatabase: { runs: [confirm], violates: none }
