name: "batch shows 1 pending, and the truth is 0"
target: laravel-database
finding: batch-counts-true
requests:
  - - batch: [a]
schedule:
  - { refuse: w1, at: count a }
expect:
  violates: batch-counts-true
