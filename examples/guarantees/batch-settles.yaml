name: batch.finally never fired
requests:
  - - batch: [a]
schedule:
  - { run: r1, until: push a }
  - crash: r1
expect:
  violates: batch-settles
