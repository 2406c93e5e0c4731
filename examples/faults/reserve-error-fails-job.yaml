name: An error while reserving fails a job that has tries left and never ran
target: laravel-database
jobs:
  a: { tries: 3 }
requests:
  - - dispatch: a
schedule:
  - { refuse: w1, at: reserve a }
expect: { runs: [], failed: [a] }
