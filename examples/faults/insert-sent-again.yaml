name: The reply to a push is lost, and the INSERT is sent again
target: laravel-database
requests:
  - - chain: [a, b]
schedule:
  - { run: r1, until: push a }
  - drop: r1
expect: { runs: [a, a, b, b], violates: chain-link-once }
