name: A job that throws waits out its backoff
jobs:
  a: { tries: 2, backoff: 30, outcomes: [throw, ok] }
requests:
  - - dispatch: a
    - { dispatch: b, delay: 10 }
expect:
  runs: [a, b, a]
