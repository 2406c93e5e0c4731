name: batch.finally never fired
target: laravel-database
finding: batch-settles
requests:
  - - batch: [a]
    - clear: default
expect:
  violates: batch-settles
