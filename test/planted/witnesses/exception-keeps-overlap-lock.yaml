name: A job that throws gives up its overlap lock
jobs:
  a: { tries: 2, outcomes: [throw, ok], middleware: [{ withoutOverlapping: account }] }
requests:
  - - dispatch: a
expect:
  runs: [a, a]
  locks: []
