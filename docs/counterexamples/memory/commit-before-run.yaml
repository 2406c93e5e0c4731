name: a started before its transaction had committed
target: memory
finding: commit-before-run
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { run: r1, until: push a }
  - run: w1
expect:
  violates: commit-before-run
