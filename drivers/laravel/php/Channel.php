<?php

declare(strict_types=1);

namespace Queuecheck;

/** JSON lines to and from the harness. */
final class Channel
{
    /** The channel of this actor. Jobs are serialized, so they cannot carry it. */
    public static self $actor;

    /**
     * @param resource $input
     * @param resource $output
     */
    public function __construct(private $input, private $output)
    {
    }

    /** @param array<string, mixed> $message */
    public function send(array $message): void
    {
        // A harness that has gone is noticed by the receive that follows.
        @fwrite($this->output, json_encode($message, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE)."\n");
    }

    /** @return array<string, mixed> */
    public function receive(): array
    {
        $line = @fgets($this->input);
        if ($line === false) {
            // No destructor may run: a pending dispatch would be sent by one.
            posix_kill(posix_getpid(), SIGKILL);
        }

        return json_decode((string) $line, true, flags: JSON_THROW_ON_ERROR);
    }

    /** Ends the task as a process that dies does. The harness kills it when it hears of this. */
    public static function exits(?string $error = null): never
    {
        self::$actor->send(['type' => 'done', 'threw' => false, 'exits' => true, 'error' => $error]);
        self::$actor->receive();

        exit(1);
    }

    /**
     * Reports a mark, and waits until the scheduler lets this actor go on.
     *
     * @param string|int|array<string, int|bool>|null ...$fields
     * @return array<string, mixed>
     */
    public static function mark(string $mark, string|int|array|null ...$fields): array
    {
        $given = array_filter($fields, static fn (mixed $value): bool => $value !== null);
        self::$actor->send(['type' => 'mark', 'mark' => ['mark' => $mark, ...$given]]);

        return self::$actor->receive();
    }
}
