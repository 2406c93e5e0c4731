<?php

// Laravel's own Redis queue with a blocking pop:
//   queuecheck check --target laravel-redis --setup examples/drivers/block-for.php

declare(strict_types=1);

return ['config' => ['block_for' => 5]];
