import type { Driver } from 'queuecheck';
import { memoryLocks } from './locks.ts';
import { memoryQueue } from './queue.ts';

export default { name: 'memory', queue: memoryQueue, locks: memoryLocks } satisfies Driver;
