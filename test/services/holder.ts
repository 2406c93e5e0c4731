// Opens both servers, fills a namespace and prints it. It cleans up on SIGINT, or when its input ends.
import { openServices } from '../../src/services/services.ts';
import { redisCall, sql } from './clients.ts';

const services = await openServices(['redis', 'postgres'], { log: console.error });
const { redis, postgres } = (await services.namespace()).namespace;
await redisCall(redis!.url, 'SET', `${redis!.prefix}key`, 'value');
await sql(postgres!.url, `CREATE TABLE ${postgres!.schema}.jobs ()`);

await new Promise((resolve) => {
  process.on('SIGINT', resolve);
  process.stdin.on('end', resolve).resume();
  console.log(JSON.stringify({ redis, postgres }));
});
await redisCall(redis!.url, 'PING');
await sql(postgres!.url, 'SELECT 1');
await services.close();
process.stdin.destroy();
