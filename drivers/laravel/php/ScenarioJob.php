<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use DateTimeInterface;
use Illuminate\Bus\Batchable;
use Illuminate\Bus\Queueable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Queue\InteractsWithQueue;
use Illuminate\Queue\SerializesModels;
use Illuminate\Support\Arr;
use RuntimeException;
use Throwable;

/** A job of a scenario. Its subclasses are in jobs.php. */
abstract class ScenarioJob implements ShouldQueue
{
    use Batchable;
    use InteractsWithQueue;
    use Queueable;
    use SerializesModels;

    public string $id;
    public int $tries;
    public int $backoff;
    public ?int $maxExceptions = null;
    public ?int $timeout = null;
    public bool $failOnTimeout = false;
    public ?Row $model = null;
    public string $padding = '';

    /** @var array<string, mixed> what else the scenario says of it */
    public array $extras = [];

    /** @param array<string, mixed> $planned */
    final public function __construct(array $planned)
    {
        $this->id = $planned['id'];
        $this->tries = $planned['tries'];
        $this->backoff = $planned['backoff'];
        $this->maxExceptions = $planned['maxExceptions'] ?? null;
        $this->timeout = $planned['timeout'] ?? null;
        $this->failOnTimeout = $planned['failOnTimeout'] ?? false;
        $this->model = isset($planned['model']) ? (new Row())->newFromBuilder(['name' => $planned['model']]) : null;
        $this->padding = str_repeat('x', $planned['payloadBytes'] ?? 0);
        $this->extras = Arr::only($planned, ['lock', 'retryUntil', 'middleware', 'hasFailedMethod', 'ends']);
        $this->onQueue($planned['queue'] ?? null);
    }

    /** @param array<string, mixed> $planned */
    public static function from(array $planned): self
    {
        $uniqueness = isset($planned['lock']) ? ($planned['lock']['untilProcessing'] ? 'UntilProcessing' : 'Unique') : '';
        $waiting = $planned['afterCommit'] ? 'AfterCommit' : '';
        $disposal = ($planned['deleteWhenMissingModels'] ?? false) ? 'Disposable' : '';
        $class = __NAMESPACE__."\\{$uniqueness}{$waiting}{$disposal}Job";

        return new $class($planned);
    }

    /** The same for all subclasses, so that the lock's key depends on the scenario alone. */
    public function displayName(): string
    {
        return 'job';
    }

    public function uniqueId(): string
    {
        return 'qc_'.bin2hex($this->extras['lock']['key'] ?? '');
    }

    /** Laravel asks this just before it asks for the lock. */
    public function uniqueFor(): int
    {
        Channel::mark('locking', job: ObservedLock::$askedBy = $this->id);

        return $this->extras['lock']['seconds'] ?? 0;
    }

    public function retryUntil(): ?DateTimeInterface
    {
        return isset($this->extras['retryUntil']) ? now()->addSeconds($this->extras['retryUntil']) : null;
    }

    /** @return list<object> */
    public function middleware(): array
    {
        return Middleware::from($this->extras['middleware'] ?? []);
    }

    public function handle(): void
    {
        match (self::observed($this->id, (new Actions($this))->perform(...))) {
            'release' => $this->release(),
            'fail' => $this->fail(),
            default => isset($this->extras['ends']) ? (new Callback('then', $this->extras['ends']))() : null,
        };
    }

    public function failed(): void
    {
        if (isset($this->extras['hasFailedMethod'])) {
            (new Callback('failed', $this->id))();
        }
    }

    /** Runs a handler's body between its marks, and says how the handler must end. */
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

        return $script['outcome'] === 'throw' ? throw new RuntimeException('The scenario has this job throw.') : $script['outcome'];
    }
}
