<?php

declare(strict_types=1);

namespace Queuecheck;

use ArrayObject;
use Closure;
use Illuminate\Queue\Middleware\Skip;
use Illuminate\Queue\Middleware\SkipIfBatchCancelled;
use Illuminate\Queue\Middleware\WithoutOverlapping;

/** Laravel's own middleware, between two closures that see whether it let the job through. */
final class Middleware
{
    /**
     * @param list<array{kind: string, key?: string, seconds?: int, releaseAfter?: int}> $planned
     * @return list<object>
     */
    public static function from(array $planned): array
    {
        $passed = new ArrayObject();
        $outermost = static function (ScenarioJob $job, Closure $next) use ($passed): void {
            $next($job);
            if ($passed->count() === 0 && ! $job->job->isReleased()) {
                Channel::mark('skipped', job: $job->id);
            }
        };
        $innermost = static function (ScenarioJob $job, Closure $next) use ($passed): void {
            $passed->append($job);
            $next($job);
        };

        return $planned === [] ? [] : [$outermost, ...array_map(self::one(...), $planned), $innermost];
    }

    /** @param array{kind: string, key?: string, seconds?: int, releaseAfter?: int} $planned */
    private static function one(array $planned): object
    {
        return match ($planned['kind']) {
            'skip' => Skip::when(true),
            'skipIfBatchCancelled' => new SkipIfBatchCancelled(),
            default => (new WithoutOverlapping('qc_'.bin2hex($planned['key'] ?? ''), $planned['releaseAfter'] ?? null, $planned['seconds'] ?? 0))->shared(),
        };
    }
}
