<?php

// One checkout with the commit race in it, tested in four ways. It needs pdo_sqlite.
// Run it as: php fakes.php path/to/vendor/autoload.php

declare(strict_types=1);

use Illuminate\Bus\BusServiceProvider;
use Illuminate\Config\Repository;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Database\DatabaseServiceProvider;
use Illuminate\Foundation\Application;
use Illuminate\Foundation\Testing\RefreshDatabase;
use Illuminate\Queue\QueueServiceProvider;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Facades\Queue;

require $_SERVER['argv'][1];

final class Confirm implements ShouldQueue
{
    public static string $saw;

    public function handle(): void
    {
        self::$saw = DB::table('orders')->exists() ? 'the job finds its order' : 'the job finds NO order';
    }
}

/** `$beforeCommit` is the moment at which a fast worker takes the job. */
function checkout(Closure $beforeCommit): void
{
    DB::transaction(static function () use ($beforeCommit): void {
        DB::table('orders')->insert(['id' => 1]);
        dispatch(new Confirm());
        $beforeCommit();
    });
}

function work(): void
{
    Queue::connection('separate')->pop()->fire();
}

function report(string $name, string $queue, Closure $test): void
{
    [$orders, $jobs] = [tempnam(sys_get_temp_dir(), 'orders'), tempnam(sys_get_temp_dir(), 'jobs')];
    $app = new Application(__DIR__);
    $app->instance('config', new Repository([
        'database' => [
            'default' => 'web',
            'connections' => array_map(
                static fn (string $file): array => ['driver' => 'sqlite', 'database' => $file],
                ['web' => $orders, 'worker' => $orders, 'jobs' => $jobs],
            ),
        ],
        // Like Redis, the queue is a store of its own, which the request's transaction does not cover.
        'queue' => [
            'default' => $queue,
            'connections' => [
                'sync' => ['driver' => 'sync'],
                'separate' => ['driver' => 'database', 'connection' => 'jobs', 'table' => 'jobs', 'queue' => 'default'],
            ],
        ],
    ]));
    Facade::clearResolvedInstances();
    Facade::setFacadeApplication($app);
    array_map($app->register(...), [DatabaseServiceProvider::class, QueueServiceProvider::class, BusServiceProvider::class]);
    DB::statement('CREATE TABLE orders (id)');
    DB::connection('jobs')->statement('CREATE TABLE jobs (id INTEGER PRIMARY KEY, queue, payload, attempts, reserved_at, available_at, created_at)');

    Confirm::$saw = 'the job never runs';
    $test($app);
    echo str_pad($name, 24), Confirm::$saw, "\n";
    array_map(unlink(...), [$orders, $jobs]);
}

report('Queue::fake()', 'separate', static function (): void {
    Queue::fake();
    checkout(static fn (): null => null);
});

report('the sync queue', 'sync', static fn () => checkout(static fn (): null => null));

report('RefreshDatabase', 'separate', static function (Application $app): void {
    $testCase = new class ($app) {
        use RefreshDatabase;

        public function __construct(public Application $app)
        {
        }

        public function beforeApplicationDestroyed(Closure $callback): void
        {
        }
    };
    $testCase->beginDatabaseTransaction();
    checkout(work(...));
});

report('a real worker', 'separate', static fn () => checkout(static fn () => DB::usingConnection('worker', work(...))));
