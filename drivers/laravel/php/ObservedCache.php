<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Cache\Repository;

/** Laravel drops a duplicate in silence, so the only way to know is to see what its lock answered. */
final class ObservedCache extends Repository
{
    public function lock(string $name, int $seconds = 0, ?string $owner = null): ObservedLock
    {
        return new ObservedLock($this->__call('lock', [$name, $seconds, $owner]));
    }

    public function restoreLock(string $name, string $owner): ObservedLock
    {
        return new ObservedLock($this->__call('restoreLock', [$name, $owner]));
    }
}
