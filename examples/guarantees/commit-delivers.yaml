name: "a was dispatched in committed work, and never reached the queue"
settings: { afterCommit: true }
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { refuse: r1, at: push a }
expect:
  violates: commit-delivers
