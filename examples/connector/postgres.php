<?php

// queuecheck check --target laravel-database --setup examples/connector/postgres.php

declare(strict_types=1);

namespace Example;

require_once __DIR__.'/ExampleConnector.php';

return ['connector' => new ExampleConnector(TableQueue::class), 'schema' => TableQueue::SCHEMA];
