<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Contracts\Debug\ExceptionHandler;
use Throwable;

/** Keeps what a task reported, to show beside a finding. */
final class LastException implements ExceptionHandler
{
    public static ?string $message = null;

    public function report(Throwable $e): void
    {
        self::$message = $e::class.': '.mb_strimwidth($e->getMessage(), 0, 300, '…');
    }

    public function shouldReport(Throwable $e): bool
    {
        return true;
    }

    public function render(mixed $request, Throwable $e): never
    {
        throw $e;
    }

    public function renderForConsole(mixed $output, Throwable $e): void
    {
        $this->report($e);
    }
}
