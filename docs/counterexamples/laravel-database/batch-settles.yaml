name: batch.finally never fired
target: laravel-database
finding: batch-settles
requests:
  - - batch: [a]
schedule:
  - run: r1
  - { run: w1, until: callback batch.then }
  - crash: w1
expect:
  violates: batch-settles
