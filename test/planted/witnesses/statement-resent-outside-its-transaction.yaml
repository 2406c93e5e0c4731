name: A transaction that loses its connection queues nothing
target: laravel-database
requests:
  - - transaction:
        - write: order
        - call: card
        - dispatch: a
        - dispatch: b
schedule:
  - { run: r1, until: call card }
  - { run: r1, steps: 1 }
  - drop: r1
expect:
  runs: []
