/** A wire protocol, as far as finding the ends of its messages goes. A message is a run of tokens. */
export interface Framing {
  /** Where the token at `at` ends, perhaps beyond `bytes`. Undefined while its header is incomplete. */
  tokenEnd(bytes: Buffer, at: number): number | undefined;
  /** Called once for each whole token, in order. */
  endsMessage(bytes: Buffer, at: number): boolean;
}

/** Cuts a byte stream into messages, in linear time. One that arrives whole is not copied. */
export class Splitter {
  readonly #framing: Framing;
  /** Whole tokens of the unfinished message. */
  #scanned: Buffer[] = [];
  #unscanned: Buffer[] = [];
  /** Scanning is pointless until this many more bytes have come. */
  #missing = 0;

  constructor(framing: Framing) {
    this.#framing = framing;
  }

  push(chunk: Buffer): Buffer[] {
    this.#unscanned.push(chunk);
    this.#missing -= chunk.length;
    if (this.#missing > 0) return [];

    const bytes = join(this.#unscanned);
    const messages: Buffer[] = [];
    let start = 0;
    let at = 0;
    while (at < bytes.length) {
      const end = this.#framing.tokenEnd(bytes, at) ?? bytes.length + 1;
      this.#missing = end - bytes.length;
      if (this.#missing > 0) break;
      if (this.#framing.endsMessage(bytes, at)) {
        messages.push(join([...this.#scanned, bytes.subarray(start, end)]));
        this.#scanned = [];
        start = end;
      }
      at = end;
    }
    if (start < at) this.#scanned.push(bytes.subarray(start, at));
    this.#unscanned = at < bytes.length ? [bytes.subarray(at)] : [];
    return messages;
  }
}

export function join(parts: Buffer[]): Buffer {
  return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
}
