name: A timeout counts towards maxExceptions
jobs:
  a: { tries: 3, maxExceptions: 1, timeout: 10, do: [{ sleep: 30 }] }
requests:
  - - dispatch: a
expect:
  runs: [a]
  failed: [a]
