name: A poll that finds nothing due leaves a delayed job alone
requests:
  - - { dispatch: a, delay: 30 }
schedule:
  - run: r1
  - run: w1
expect:
  runs: [a]
