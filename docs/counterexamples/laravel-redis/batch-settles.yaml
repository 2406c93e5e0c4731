name: batch.finally never fired
target: laravel-redis
finding: batch-settles
requests:
  - - batch: [a]
    - clear: default
expect:
  violates: batch-settles
