name: A connection breaks inside a transaction, and the job cannot be released for its next try
target: laravel-database
jobs:
  a: { tries: 2, do: [{ transaction: [{ write: order }] }] }
requests:
  - - dispatch: a
    - { dispatch: later, delay: 60 }
schedule:
  - run: r1
  - { run: w1, until: reserve a }
  - { run: w1, steps: 2 }
  - drop: w1
expect: { runs: [a, later, a] }
