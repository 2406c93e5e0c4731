// The Lua scripts that clients have sent, so that nothing depends on the server's script cache.

import { hash } from 'node:crypto';
import { scriptMayGiveLifetime } from './lifetimes.ts';

export interface Script {
  source: Buffer;
  mayGiveLifetime: boolean;
}

export class Scripts {
  readonly #byText = new Map<string, Script>();
  readonly #bySha = new Map<string, Script>();

  learn(source: Buffer): Script {
    const text = source.toString('latin1');
    let script = this.#byText.get(text);
    if (!script) {
      script = { source: Buffer.from(source), mayGiveLifetime: scriptMayGiveLifetime(text) };
      this.#byText.set(text, script);
      this.#bySha.set(hash('sha1', source), script);
    }
    return script;
  }

  withSha(sha: Buffer): Script | undefined {
    return this.#bySha.get(sha.toString().toLowerCase());
  }
}
