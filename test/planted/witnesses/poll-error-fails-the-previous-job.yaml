name: A refused poll does not fail the job that the worker finished before
requests:
  - - dispatch: a
schedule:
  - run: r1
  - run: w1
  - refuse: w1
  - run: w1
expect:
  runs: [a]
  failed: []
