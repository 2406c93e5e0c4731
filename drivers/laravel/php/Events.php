<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use Illuminate\Contracts\Events\ShouldDispatchAfterCommit;
use Illuminate\Contracts\Events\ShouldHandleEventsAfterCommit;
use Illuminate\Foundation\Application;
use Illuminate\Notifications\AnonymousNotifiable;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Notification;
use Illuminate\Support\Facades\Queue;

/** The ways in which Laravel runs code, or queues it, other than by dispatch(). */
final class Events
{
    public static function install(Application $app): void
    {
        $events = $app->make('events');
        $events->listen([PlainEvent::class, AfterCommitEvent::class], Listener::class);
        $events->listen(PatientlyHeardEvent::class, AfterCommitListener::class);
        $events->listen(QueuedEvent::class, QueuedListener::class);
        $events->listen(AfterCommitQueuedEvent::class, AfterCommitQueuedListener::class);
        Row::observe(AfterCommitObserver::class);
    }

    /** With no `via`, a synchronous listener runs the body at once. */
    public static function run(?string $via, Closure $body): void
    {
        match ($via) {
            'callback' => DB::afterCommit($body),
            'event' => event(new AfterCommitEvent($body)),
            'listener' => event(new PatientlyHeardEvent($body)),
            default => event(new PlainEvent($body)),
        };
    }

    /** @param array<string, mixed> $job */
    public static function push(array $job): void
    {
        $waits = $job['afterCommit'];
        match ($job['as'] ?? null) {
            'listener' => event($waits ? new AfterCommitQueuedEvent($job) : new QueuedEvent($job)),
            // What Mail::queue() comes to, without the views that a mailer needs.
            'mail' => ($waits ? new AfterCommitQueuedMail($job) : new QueuedMail($job))->queue(app('queue')),
            'notification' => Notification::send(
                new AnonymousNotifiable(),
                $waits ? new AfterCommitQueuedNotification($job) : new QueuedNotification($job),
            ),
            default => Queue::push(ScenarioJob::from($job)),
        };
    }
}

class PlainEvent
{
    public function __construct(public Closure $body)
    {
    }
}

final class AfterCommitEvent extends PlainEvent implements ShouldDispatchAfterCommit {}

final class PatientlyHeardEvent extends PlainEvent {}

class Listener
{
    public function handle(PlainEvent $event): void
    {
        ($event->body)();
    }
}

final class AfterCommitListener extends Listener implements ShouldHandleEventsAfterCommit {}

final class AfterCommitObserver implements ShouldHandleEventsAfterCommit
{
    public function created(Row $row): void
    {
        $row->whenObserved?->__invoke();
    }
}
