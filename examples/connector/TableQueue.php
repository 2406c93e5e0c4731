<?php

declare(strict_types=1);

namespace Example;

use Illuminate\Database\Connection;
use Illuminate\Support\Facades\DB;

/** One row for each job, on the connection that the config names. Each change is one statement. */
final class TableQueue extends ExampleQueue
{
    public const SCHEMA = <<<'SQL'
        CREATE TABLE example_work (
            position bigserial PRIMARY KEY, lane text NOT NULL, body text NOT NULL,
            takes integer NOT NULL DEFAULT 0, taken boolean NOT NULL DEFAULT false, due_at bigint NOT NULL
        );
        SQL;

    private Connection $db;

    /** @param array<string, mixed> $config */
    public function __construct(array $config)
    {
        parent::__construct($config);
        $this->db = DB::connection($config['connection']);
    }

    protected function store(string $queue, string $payload, ?int $dueAt): void
    {
        $this->db->table('example_work')->insert(['lane' => $queue, 'body' => $payload, 'due_at' => $dueAt ?? $this->currentTime()]);
    }

    // Outside a transaction Laravel sends a statement again when its reply is lost, and a second
    // reservation would hide the first. So this and the two below each open one.
    protected function reserve(string $queue): ?ExampleJob
    {
        $now = $this->currentTime();
        $row = $this->db->transaction(fn (): ?object => $this->db->selectOne(
            'UPDATE example_work SET taken = true, takes = takes + 1, due_at = ? WHERE position = (
                SELECT position FROM example_work WHERE lane = ? AND due_at <= ?
                ORDER BY position LIMIT 1 FOR UPDATE SKIP LOCKED
            ) RETURNING position, body, takes',
            [$now + $this->retryAfter, $queue, $now],
        ));

        return $row ? new ExampleJob($this, $queue, (string) $row->position, $row->body, $row->takes) : null;
    }

    public function putBack(ExampleJob $job, int $delay): void
    {
        $this->db->transaction(fn (): bool => $this->db->statement(
            'WITH old AS (DELETE FROM example_work WHERE position = ?)
             INSERT INTO example_work (lane, body, takes, due_at) VALUES (?, ?, ?, ?)',
            [$job->getJobId(), $job->getQueue(), $job->getRawBody(), $job->attempts(), $this->availableAt($delay)],
        ));
    }

    public function remove(ExampleJob $job): void
    {
        $this->db->transaction(fn (): int => $this->db->table('example_work')->where('position', $job->getJobId())->delete());
    }

    protected function sizes(string $queue): array
    {
        return (array) $this->db->selectOne(
            'SELECT count(*) FILTER (WHERE due) AS pending, count(*) FILTER (WHERE NOT due AND NOT taken) AS delayed,
                count(*) FILTER (WHERE NOT due AND taken) AS reserved
             FROM (SELECT due_at <= ? AS due, taken FROM example_work WHERE lane = ?) work',
            [$this->currentTime(), $queue],
        );
    }
}
