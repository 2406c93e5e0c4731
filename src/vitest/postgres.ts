// `queuecheck/vitest/postgres`, for vitest's `globalSetup`.

import { shareServer } from './servers.ts';

export default () => shareServer('postgres');
