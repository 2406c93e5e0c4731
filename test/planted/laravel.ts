import type { Bug } from './bug.ts';

export const LARAVEL_BUGS: Bug[] = [
  {
    name: 'chain-forgets-catch',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/Queueable.php',
    edits: [['$next->chainCatchCallbacks = $this->chainCatchCallbacks;', '']],
  },
  {
    name: 'batch-row-not-locked',
    target: 'laravel-redis',
    needs: ['race'],
    file: 'Bus/DatabaseBatchRepository.php',
    edits: [['->lockForUpdate()', '']],
  },
  {
    name: 'rollback-keeps-unique-lock',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Queue.php',
    edits: [['if ($job instanceof ShouldBeUnique) {', 'if (false) {']],
  },
  {
    name: 'savepoint-runs-callbacks',
    target: 'laravel-redis',
    needs: [],
    file: 'Database/DatabaseTransactionsManager.php',
    edits: [['return $level === 0;', 'return $level <= 1;']],
  },
  {
    name: 'release-frees-unique-lock',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/CallQueuedHandler.php',
    edits: [
      [
        'if (! $job->isReleased() && ! $this->commandShouldBeUniqueUntilProcessing',
        'if (! $this->commandShouldBeUniqueUntilProcessing',
      ],
    ],
  },
  {
    name: 'pop-without-lock',
    target: 'laravel-database',
    needs: ['race'],
    file: 'Queue/DatabaseQueue.php',
    edits: [['->lock($this->getLockForPopping())', '']],
  },
  {
    name: 'chain-forgets-its-queue',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/Queueable.php',
    edits: [['$next->chainQueue = $this->chainQueue;', '']],
  },
  {
    name: 'broken-batch-is-not-deleted',
    target: 'laravel-redis',
    needs: ['fault'],
    file: 'Bus/PendingBatch.php',
    edits: [['if (isset($batch)) { $repository->delete($batch->id); }', '']],
  },
  {
    name: 'catch-fires-for-each-failure',
    target: 'laravel-database',
    needs: [],
    file: 'Bus/Batch.php',
    edits: [['$counts->failedJobs === 1 && $this->hasCatchCallbacks()', '$this->hasCatchCallbacks()']],
  },
  {
    name: 'crashed-job-gets-one-more-try',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Queue/Worker.php',
    edits: [['$job->attempts() <= $maxTries', '$job->attempts() - 1 <= $maxTries']],
  },
  {
    name: 'commit-forgets-other-connections',
    target: 'laravel-redis',
    needs: [],
    file: 'Database/DatabaseTransactionsManager.php',
    edits: [
      [
        '$this->committedTransactions = $forOtherConnections->values();',
        '$this->committedTransactions = new Collection;',
      ],
    ],
  },
  {
    name: 'savepoint-rollback-keeps-inner-callbacks',
    target: 'laravel-redis',
    needs: [],
    file: 'Database/DatabaseTransactionsManager.php',
    edits: [
      ['$this->removeCommittedTransactionsThatAreChildrenOf($this->currentTransaction[$connection]);', ''],
    ],
  },
  {
    name: 'exception-keeps-overlap-lock',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Middleware/WithoutOverlapping.php',
    edits: [['try { $next($job); } finally { $lock->release(); }', '$next($job); $lock->release();']],
  },
  {
    name: 'then-rereads-pending-count',
    target: 'laravel-database',
    needs: ['race'],
    file: 'Bus/Batch.php',
    edits: [
      [
        '$counts->pendingJobs === 0 && $this->hasThenCallbacks()',
        '$this->hasThenCallbacks() && $this->fresh()?->pendingJobs === 0',
      ],
    ],
  },
  {
    name: 'retaken-job-keeps-old-reservation',
    target: 'laravel-database',
    needs: ['fault', 'race'],
    file: 'Queue/DatabaseQueue.php',
    edits: [["'reserved_at' => $job->touch(),", "'reserved_at' => $job->reserved_at ?? $job->touch(),"]],
  },
  {
    name: 'callback-gets-stale-batch',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/Batch.php',
    edits: [['$batch = $this->fresh();', '$batch = $this;']],
  },
  {
    name: 'success-keeps-failed-id',
    target: 'laravel-redis',
    needs: [],
    file: 'Bus/DatabaseBatchRepository.php',
    edits: [
      [
        'json_encode(array_values(array_diff((array) json_decode($batch->failed_job_ids, true), [$jobId])))',
        '$batch->failed_job_ids',
      ],
    ],
  },
  {
    name: 'deliveries-share-a-lock-owner',
    target: 'laravel-redis',
    needs: ['fault', 'race'],
    file: 'Queue/Middleware/WithoutOverlapping.php',
    edits: [
      [
        '$this->getLockKey($job), $this->expiresAfter',
        '$this->getLockKey($job), $this->expiresAfter, $job->job?->uuid()',
      ],
    ],
  },
  {
    name: 'timeout-is-not-an-exception',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Worker.php',
    edits: [['$this->markJobAsFailedIfWillExceedMaxExceptions( $job->getConnectionName(), $job, $e );', '']],
  },
  {
    name: 'delete-skips-a-locked-row',
    target: 'laravel-database',
    needs: ['fault', 'race'],
    file: 'Queue/DatabaseQueue.php',
    edits: [['->lockForUpdate()->find($id)', '->lock($this->getLockForPopping())->find($id)']],
  },
  {
    name: 'statement-resent-outside-its-transaction',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Database/Connection.php',
    edits: [['if ($this->transactions >= 1) { throw $e; }', '']],
  },
  {
    name: 'job-deleted-before-its-hand-off',
    target: 'laravel-database',
    needs: ['fault'],
    file: 'Queue/CallQueuedHandler.php',
    edits: [
      ['if (! $job->isDeletedOrReleased()) { $job->delete(); }', ''],
      [
        'if (! $job->hasFailed() && ! $job->isReleased()) {',
        `if (! $job->isDeletedOrReleased()) { $job->delete(); }
         if (! $job->hasFailed() && ! $job->isReleased()) {`,
      ],
    ],
  },
  {
    name: 'payload-drops-timeout',
    target: 'laravel-redis',
    needs: [],
    file: 'Queue/Queue.php',
    edits: [['$job->timeout ?? null', 'null']],
  },
];
