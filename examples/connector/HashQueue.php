<?php

declare(strict_types=1);

namespace Example;

use Illuminate\Support\Facades\Redis;
use RuntimeException;

/**
 * Payloads stay in one hash, and only tickets of the form "ID ATTEMPTS" move between a list and two
 * sorted sets. A job that outlives its reservation can have several tickets, so they are counted.
 */
class HashQueue extends ExampleQueue
{
    private const PRELUDE = <<<'LUA'
        local ready, delayed, reserved, payloads, tickets = unpack(KEYS)
        local function addTicket(id, payload, attempts, dueAt)
            redis.call('hset', payloads, id, payload)
            local ticket = id .. ' ' .. attempts
            local added = 1
            if dueAt == '' then redis.call('rpush', ready, ticket) else added = redis.call('zadd', delayed, dueAt, ticket) end
            redis.call('hincrby', tickets, id, added)
        end
        local function dropTicket(id, attempts)
            if redis.call('zrem', reserved, id .. ' ' .. attempts) == 1 and redis.call('hincrby', tickets, id, -1) == 0 then
                redis.call('hdel', tickets, id)
                redis.call('hdel', payloads, id)
            end
        end

        LUA;

    private const STORE = <<<'LUA'
        addTicket(string.format('%012d', redis.call('hincrby', tickets, 'last', 1)), ARGV[1], 0, ARGV[2])
        LUA;

    private const RESERVE = <<<'LUA'
        for _, set in ipairs({ delayed, reserved }) do
            for _, ticket in ipairs(redis.call('zrangebyscore', set, '-inf', ARGV[1])) do
                redis.call('zrem', set, ticket)
                redis.call('rpush', ready, ticket)
            end
        end
        local ticket = redis.call('lpop', ready)
        if not ticket then return {} end
        local id, attempts = string.match(ticket, '(%d+) (%d+)')
        if redis.call('zadd', reserved, ARGV[2], id .. ' ' .. (attempts + 1)) == 0 then redis.call('hincrby', tickets, id, -1) end
        return { id, redis.call('hget', payloads, id), attempts + 1 }
        LUA;

    protected function store(string $queue, string $payload, ?int $dueAt): void
    {
        $this->run(self::STORE, $queue, $payload, $dueAt ?? '');
    }

    protected function reserve(string $queue): ?ExampleJob
    {
        $now = $this->currentTime();
        $taken = $this->run(self::RESERVE, $queue, $now, $now + $this->retryAfter);

        return $taken ? new ExampleJob($this, $queue, ...$taken) : null;
    }

    public function putBack(ExampleJob $job, int $delay): void
    {
        $this->run(
            'dropTicket(ARGV[1], ARGV[3]) addTicket(unpack(ARGV))',
            $job->getQueue(), $job->getJobId(), $job->getRawBody(), $job->attempts(), $this->availableAt($delay),
        );
    }

    public function remove(ExampleJob $job): void
    {
        $this->run('dropTicket(unpack(ARGV))', $job->getQueue(), $job->getJobId(), $job->attempts());
    }

    protected function sizes(string $queue): array
    {
        $script = "return { redis.call('llen', ready), redis.call('zcard', delayed), redis.call('zcard', reserved) }";

        return array_combine(['pending', 'delayed', 'reserved'], $this->run($script, $queue));
    }

    private function run(string $script, string $queue, string|int ...$arguments): mixed
    {
        $keys = array_map(
            static fn (string $part): string => "example:{$queue}:{$part}",
            ['ready', 'delayed', 'reserved', 'payloads', 'tickets'],
        );

        // phpredis returns false for an error, so each script ends in something else.
        $result = Redis::eval(self::PRELUDE."do {$script} end return 1", count($keys), ...$keys, ...$arguments);

        return $result === false ? throw new RuntimeException('Redis refused a script.') : $result;
    }
}
