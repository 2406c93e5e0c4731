name: A request dies between its commit and its deferred push
settings: { afterCommit: true }
requests:
  - - transaction: [{ write: order }, { dispatch: confirm }]
schedule:
  - { run: r1, until: commit }
  - crash: r1
expect: { runs: [], violates: commit-delivers }
