name: A connection breaks during COMMIT, and the job cannot be released for its next try
target: laravel-database
jobs:
  a: { tries: 2, do: [{ transaction: [{ write: order }] }] }
requests:
  - - dispatch: a
    - { dispatch: later, delay: 60 }
schedule:
  - run: r1
  - { run: w1, until: write order }
  - drop: w1
expect: { runs: [a, later, a] }
