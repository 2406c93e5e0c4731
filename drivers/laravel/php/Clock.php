<?php

declare(strict_types=1);

namespace Queuecheck;

use Carbon\CarbonImmutable;
use DateTimeImmutable;
use RuntimeException;

/** The virtual time. It can move whenever the actor is held, so its file is read anew each time. */
final class Clock
{
    private const MOST_BYTES = 64;

    /** @var resource */
    private $file;
    private ?string $text = null;
    private CarbonImmutable $time;

    public function __construct(string $path)
    {
        $this->file = fopen($path, 'r') ?: throw new RuntimeException('The clock is gone.');
        // Or PHP would seek within what it read before.
        stream_set_read_buffer($this->file, 0);
    }

    public function now(): CarbonImmutable
    {
        rewind($this->file);
        $text = (string) fread($this->file, self::MOST_BYTES);
        if ($text !== $this->text) {
            // Carbon's own makers from a timestamp would ask for the time.
            $this->time = CarbonImmutable::instance(new DateTimeImmutable('@'.(int) $text));
            $this->text = $text;
        }

        return $this->time;
    }
}
