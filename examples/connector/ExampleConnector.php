<?php

declare(strict_types=1);

namespace Example;

use Illuminate\Queue\Connectors\ConnectorInterface;

// In a package, Composer's autoloader does this.
foreach (['ExampleQueue', 'ExampleJob', 'HashQueue', 'TableQueue', 'EagerQueue'] as $class) {
    require_once __DIR__."/{$class}.php";
}

final class ExampleConnector implements ConnectorInterface
{
    /** @param class-string<ExampleQueue> $queue */
    public function __construct(private string $queue = HashQueue::class)
    {
    }

    /** @param array<string, mixed> $config */
    public function connect(array $config): ExampleQueue
    {
        return new $this->queue($config);
    }
}
