name: batch.finally never fired
target: laravel-redis
finding: batch-settles
requests:
  - - batch: [a]
schedule:
  - { run: r1, until: push a }
  - crash: r1
expect:
  violates: batch-settles
