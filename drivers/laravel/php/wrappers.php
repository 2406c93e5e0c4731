<?php

// Listeners, mail and notifications that Laravel queues inside jobs of its own.

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Bus\Queueable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Contracts\Queue\ShouldQueueAfterCommit;
use Illuminate\Mail\Mailable;
use Illuminate\Notifications\Notification;

/** What the three have in common: a scenario's job, and running its handler. */
trait CarriesJob
{
    public string $job;
    public int $tries;
    public int $backoff;

    /** @param array<string, mixed> $planned */
    public function __construct(array $planned)
    {
        ['id' => $this->job, 'tries' => $this->tries, 'backoff' => $this->backoff] = $planned;
    }

    public function run(): void
    {
        ScenarioJob::observed($this->job, (new Actions())->perform(...));
    }
}

class QueuedEvent
{
    use CarriesJob;
}

final class AfterCommitQueuedEvent extends QueuedEvent {}

class QueuedListener implements ShouldQueue
{
    public function tries(QueuedEvent $event): int
    {
        return $event->tries;
    }

    public function backoff(QueuedEvent $event): int
    {
        return $event->backoff;
    }

    public function handle(QueuedEvent $event): void
    {
        $event->run();
    }
}

final class AfterCommitQueuedListener extends QueuedListener implements ShouldQueueAfterCommit {}

class QueuedMail extends Mailable implements ShouldQueue
{
    use CarriesJob;
    use Queueable;

    public function send(mixed $mailer): null
    {
        $this->run();

        return null;
    }
}

final class AfterCommitQueuedMail extends QueuedMail implements ShouldQueueAfterCommit {}

class QueuedNotification extends Notification implements ShouldQueue
{
    use CarriesJob;
    use Queueable;

    /** @return list<class-string> */
    public function via(): array
    {
        return [NotificationChannel::class];
    }
}

final class AfterCommitQueuedNotification extends QueuedNotification implements ShouldQueueAfterCommit {}

final class NotificationChannel
{
    public function send(object $notifiable, QueuedNotification $notification): void
    {
        $notification->run();
    }
}
