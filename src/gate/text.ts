import type { Namespace } from '../services/types.ts';

/** Fits text on one line of at most `limit` characters, the same in every namespace. */
export type Describe = (text: string, limit: number) => string;

export function describer({ redis, postgres }: Namespace): Describe {
  return (text, limit) => {
    let line = text;
    if (redis) line = line.replaceAll(redis.prefix, '');
    if (postgres) {
      const { schema } = postgres;
      line = line.replaceAll(`"${schema}".`, '').replaceAll(`${schema}.`, '').replaceAll(schema, '<schema>');
    }
    line = line.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim();
    return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
  };
}
