name: "a was dispatched in committed work, and never reached the queue"
target: redis
finding: commit-delivers
settings: { afterCommit: true }
requests:
  - - transaction: [{ dispatch: a }]
schedule:
  - { run: r1, until: commit }
  - crash: r1
expect:
  violates: commit-delivers
