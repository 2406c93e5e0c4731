name: A job that commits after a later one has run is still taken
requests:
  - - transaction:
        - dispatch: a
        - call: card
  - - dispatch: b
schedule:
  - { run: r1, until: call card }
  - run: r2
  - run: w1
expect:
  runs: [b, a]
