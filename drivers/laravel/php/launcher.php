<?php

// Boots Laravel once, then forks an actor whenever the harness asks. See docs/target-protocol.md.
// Its one argument is JSON: { autoload, family, redisClient, connector?, setup? }.

declare(strict_types=1);

namespace Queuecheck;

/** @var array{autoload: string, family: string, redisClient: string, connector?: string, setup?: string} $options */
$options = json_decode($_SERVER['argv'][1], true, flags: JSON_THROW_ON_ERROR);

require $options['autoload'];
spl_autoload_register(static function (string $class): void {
    $file = __DIR__.'/'.substr($class, strlen(__NAMESPACE__) + 1).'.php';
    if (str_starts_with($class, __NAMESPACE__.'\\') && is_file($file)) {
        require $file;
    }
});
require __DIR__.'/alarm.php';
require __DIR__.'/jobs.php';
require __DIR__.'/wrappers.php';

$app = Boot::application($options['family'], $options['redisClient']);
$custom = CustomQueue::install($app, $options['connector'] ?? null, $options['setup'] ?? null);
Observers::install($app);
Events::install($app);
Boot::warmUp($app);

$harness = new Channel(STDIN, STDOUT);
$harness->send(['type' => 'ready', ...$custom]);
pcntl_signal(SIGCHLD, SIG_IGN);
while (true) {
    $order = $harness->receive();
    $child = pcntl_fork();
    if ($child === -1) {
        throw new \RuntimeException('PHP could not fork an actor.');
    }
    if ($child === 0) {
        (new Actor($app, $order))->serve();
    }
}
