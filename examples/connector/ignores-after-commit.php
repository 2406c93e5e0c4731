<?php

// queuecheck check --target laravel-redis --setup examples/connector/ignores-after-commit.php

declare(strict_types=1);

namespace Example;

require_once __DIR__.'/ExampleConnector.php';

return new ExampleConnector(EagerQueue::class);
