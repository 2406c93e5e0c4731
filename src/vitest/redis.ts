// `queuecheck/vitest/redis`, for vitest's `globalSetup`.

import { shareServer } from './servers.ts';

export default () => shareServer('redis');
