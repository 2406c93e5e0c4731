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
];
