<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use Illuminate\Bus\Batchable;
use Illuminate\Bus\Queueable;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Contracts\Queue\ShouldBeUniqueUntilProcessing;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Contracts\Queue\ShouldQueueAfterCommit;
use Illuminate\Queue\InteractsWithQueue;
use RuntimeException;
use Throwable;

/** A job of a scenario. Laravel goes by interfaces, so there is a subclass for each mix of them. */
class ScenarioJob implements ShouldQueue
{
    use Batchable;
    use InteractsWithQueue;
    use Queueable;

    public string $id;
    public int $tries;
    public int $backoff;

    /** @var array{key: string, seconds: int, untilProcessing: bool}|null */
    public ?array $lock;

    /** @param array<string, mixed> $planned */
    final public function __construct(array $planned)
    {
        $this->id = $planned['id'];
        $this->tries = $planned['tries'];
        $this->backoff = $planned['backoff'];
        $this->lock = $planned['lock'] ?? null;
        $this->onQueue($planned['queue'] ?? null);
    }

    /** @param array<string, mixed> $planned */
    public static function from(array $planned): self
    {
        $classes = match ($planned['lock']['untilProcessing'] ?? null) {
            null => [self::class, AfterCommitJob::class],
            false => [UniqueJob::class, UniqueAfterCommitJob::class],
            default => [UntilProcessingJob::class, UntilProcessingAfterCommitJob::class],
        };

        return new $classes[(int) $planned['afterCommit']]($planned);
    }

    /** The same for all subclasses, so that the lock's key depends on the scenario alone. */
    public function displayName(): string
    {
        return 'job';
    }

    public function uniqueId(): string
    {
        return bin2hex($this->lock['key'] ?? '');
    }

    /** Laravel asks this just before it asks for the lock. */
    public function uniqueFor(): int
    {
        Channel::mark('locking', job: ObservedLock::$askedBy = $this->id);

        return $this->lock['seconds'] ?? 0;
    }

    public function handle(): void
    {
        match (self::observed($this->id, (new Actions($this))->perform(...))) {
            'throw' => throw new RuntimeException('The scenario has this job throw.'),
            'release' => $this->release(),
            'fail' => $this->fail(),
            default => null,
        };
    }

    /** Runs a handler's body between its marks, and returns how the handler must end. */
    public static function observed(string $id, Closure $body): string
    {
        $script = Channel::mark('start', job: $id)['script'];
        try {
            $body($script['actions']);
        } catch (Throwable $error) {
            Channel::mark('end', job: $id, outcome: 'throw');

            throw $error;
        }
        Channel::mark('ran', job: $id);
        Channel::mark('end', job: $id, outcome: $script['outcome']);

        return $script['outcome'];
    }
}

final class AfterCommitJob extends ScenarioJob implements ShouldQueueAfterCommit
{
}

final class UniqueJob extends ScenarioJob implements ShouldBeUnique
{
}

final class UniqueAfterCommitJob extends ScenarioJob implements ShouldBeUnique, ShouldQueueAfterCommit
{
}

final class UntilProcessingJob extends ScenarioJob implements ShouldBeUniqueUntilProcessing
{
}

final class UntilProcessingAfterCommitJob extends ScenarioJob implements ShouldBeUniqueUntilProcessing, ShouldQueueAfterCommit
{
}
