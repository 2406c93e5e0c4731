name: A third-party driver pushes at once despite afterCommit
link: https://github.com/vyuldashev/laravel-queue-rabbitmq/issues/429
# Laravel's own queues pass. Replay it with --connector or --setup to try another.
settings: { afterCommit: true }
requests:
  - - { transaction: [{ dispatch: confirm }], outcomes: [rollback] }
expect:
  runs: []
  violates: none
