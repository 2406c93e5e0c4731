name: A savepoint that rolls back drops the jobs of savepoints inside it
settings: { afterCommit: true }
requests:
  - - transaction:
        - transaction:
            - transaction:
                - dispatch: a
          outcomes: [rollback]
        - dispatch: b
expect:
  runs: [b]
