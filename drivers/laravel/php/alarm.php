<?php

// A timeout is the virtual clock's to bring, so the worker's alarm is noted and not set. PHP looks for a
// function in the caller's namespace first, which is how its call comes here.

declare(strict_types=1);

namespace Queuecheck {
    final class Alarm
    {
        public static int $seconds = 0;
    }
}

namespace Illuminate\Queue {
    use Queuecheck\Alarm;

    function pcntl_alarm(int $seconds): int
    {
        [$before, Alarm::$seconds] = [Alarm::$seconds, $seconds];

        return $before;
    }
}
