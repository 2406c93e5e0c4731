name: A batch's deferred pushes follow the batch's own transaction, not the one around it
settings: { afterCommit: true }
requests:
  - - transaction: [{ batch: [a] }]
      connection: reporting
      outcomes: [rollback]
expect: { runs: [a], violates: rollback-discards }
