name: a started before its transaction had committed
target: laravel-database
finding: commit-before-run
requests:
  - - { transaction: [{ dispatch: a }], connection: reporting }
schedule:
  - { run: r1, until: push a }
  - run: w1
expect:
  violates: commit-before-run
