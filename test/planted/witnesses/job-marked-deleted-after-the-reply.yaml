name: A finished job is not released when the reply to its delete is lost
jobs:
  a: { tries: 2 }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: delete a }
  - drop: w1
expect:
  runs: [a]
