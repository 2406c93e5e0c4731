<?php

declare(strict_types=1);

namespace Queuecheck;

use ErrorException;
use Illuminate\Bus\BusServiceProvider;
use Illuminate\Cache\CacheServiceProvider;
use Illuminate\Config\Repository;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Database\DatabaseServiceProvider;
use Illuminate\Filesystem\FilesystemServiceProvider;
use Illuminate\Foundation\Application;
use Illuminate\Mail\MailServiceProvider;
use Illuminate\Notifications\NotificationServiceProvider;
use Illuminate\Queue\QueueServiceProvider;
use Illuminate\Redis\RedisServiceProvider;
use Illuminate\Support\Facades\Facade;

/** An application of Laravel's own providers and nothing else. No .env, config file or app code is read. */
final class Boot
{
    public const QUEUE = 'queue.connections.checked';

    public static function application(string $family, string $redisClient): Application
    {
        // As in any Laravel application, a warning is an exception.
        error_reporting(E_ALL & ~E_DEPRECATED & ~E_USER_DEPRECATED);
        set_error_handler(static function (int $level, string $message, string $file, int $line): bool {
            return (error_reporting() & $level) === 0 ? true : throw new ErrorException($message, 0, $level, $file, $line);
        });

        // Or an artisan command would start a process to ask for the terminal's size.
        array_map(putenv(...), ['COLUMNS=80', 'LINES=50']);

        $app = new Application(__DIR__);
        $app->instance('env', 'production');
        $app->instance('config', new Repository(self::config($family, $redisClient)));
        $app->instance(ExceptionHandler::class, new LastException());
        Facade::setFacadeApplication($app);
        foreach ([
            FilesystemServiceProvider::class,
            DatabaseServiceProvider::class,
            RedisServiceProvider::class,
            CacheServiceProvider::class,
            QueueServiceProvider::class,
            BusServiceProvider::class,
            MailServiceProvider::class,
            NotificationServiceProvider::class,
        ] as $provider) {
            $app->register($provider);
        }
        $app->boot();

        return $app;
    }

    /** Loads what every actor needs, so that each fork starts with it. */
    public static function warmUp(Application $app): void
    {
        array_map($app->make(...), ['db', 'queue', 'cache', 'queue.failer']);
        array_map(class_exists(...), [Actions::class, OnceWorker::class]);
        now()->addSeconds(1)->format('c');
    }

    /**
     * The addresses come later, as each actor has a door of its own in the gate.
     *
     * @return array<string, mixed>
     */
    private static function config(string $family, string $redisClient): array
    {
        // Pruning by chance would make runs differ.
        $inDatabase = ['driver' => 'database', 'table' => 'cache', 'lock_table' => 'cache_locks', 'lock_lottery' => [0, 100]];

        return [
            'app' => ['name' => 'queuecheck', 'timezone' => 'UTC', 'family' => $family],
            'logging' => ['default' => 'stderr', 'channels' => ['stderr' => ['driver' => 'errorlog']]],
            'database' => ['default' => 'default', 'redis' => ['client' => $redisClient]],
            'cache' => [
                'default' => $family,
                'prefix' => '',
                'stores' => [
                    'redis' => ['driver' => 'redis', 'connection' => 'default', 'lock_connection' => 'default'],
                    'database' => ['lock_connection' => 'locks', ...$inDatabase],
                    'application' => ['lock_connection' => 'default', ...$inDatabase],
                ],
            ],
            'queue' => [
                'default' => 'checked',
                'connections' => [
                    'checked' => ['driver' => $family, 'connection' => 'default', 'table' => 'jobs', 'queue' => 'default'],
                    'sync' => ['driver' => 'sync'],
                ],
                'batching' => ['database' => 'default', 'table' => 'job_batches'],
                'failed' => ['driver' => 'database-uuids', 'database' => 'default', 'table' => 'failed_jobs'],
            ],
        ];
    }
}
