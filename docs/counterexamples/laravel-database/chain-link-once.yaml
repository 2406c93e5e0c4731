name: a was queued twice
target: laravel-database
finding: chain-link-once
requests:
  - - chain: [a]
schedule:
  - { run: r1, until: push a }
  - drop: r1
expect:
  violates: chain-link-once
