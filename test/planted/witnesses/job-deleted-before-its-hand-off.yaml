name: A crash after a link is deleted does not break its chain
requests:
  - - chain: [a, b]
schedule:
  - run: r1
  - { run: w1, until: delete a }
  - crash: w1
expect:
  runs: [a, b]
