<?php

// A set-up file that appends each payload that Laravel queues to the file that PAYLOAD_LOG names.

declare(strict_types=1);

use Illuminate\Queue\Events\JobQueued;
use Illuminate\Support\Facades\Event;

Event::listen(static function (JobQueued $event): void {
    file_put_contents((string) getenv('PAYLOAD_LOG'), $event->payload."\n", FILE_APPEND);
});
