<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Foundation\Application;
use Illuminate\Queue\Connectors\ConnectorInterface;
use InvalidArgumentException;

/** Puts a user's own queue connector in the place of Laravel's. */
final class CustomQueue
{
    /**
     * The set-up file sees `$app`. It may return a connector, or an array of `connector`, `config` and `schema`.
     *
     * @return array{layout: string, schema?: string} what the harness must know of the queue's storage
     */
    public static function install(Application $app, ?string $class, ?string $setupFile): array
    {
        $returned = $setupFile === null ? null : (static fn (Application $app): mixed => require $setupFile)($app);
        $setup = is_array($returned) ? $returned : ['connector' => is_int($returned) ? null : $returned];
        $config = $app->make('config');
        $config->set(Boot::QUEUE, [...$config->get(Boot::QUEUE), ...($setup['config'] ?? [])]);

        $connector = $class ?? $setup['connector'] ?? null;
        if ($connector !== null) {
            if (! is_a($connector, ConnectorInterface::class, true)) {
                $name = is_string($connector) ? $connector : get_debug_type($connector);

                throw new InvalidArgumentException(
                    "{$name} is not a class that implements ".ConnectorInterface::class.'. '
                    .'It must be loaded by the vendor/ of --app, or by the --setup file.'
                );
            }
            $app->make('queue')->addConnector(
                'custom',
                static fn (): ConnectorInterface => is_string($connector) ? $app->make($connector) : $connector,
            );
            $config->set(Boot::QUEUE.'.driver', 'custom');
        }

        return [
            'layout' => $connector === null ? 'laravel' : 'unknown',
            ...(isset($setup['schema']) ? ['schema' => $setup['schema']] : []),
        ];
    }
}
