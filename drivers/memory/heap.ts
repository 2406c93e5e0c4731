/** A binary heap: the least item by `compare` is at the top. */
export class Heap<Item> {
  readonly #items: Item[] = [];
  readonly #compare: (a: Item, b: Item) => number;

  constructor(compare: (a: Item, b: Item) => number) {
    this.#compare = compare;
  }

  get top(): Item | undefined {
    return this.#items[0];
  }

  push(item: Item): void {
    let at = this.#items.push(item) - 1;
    while (at > 0 && this.#swapIfLess(at, (at - 1) >> 1)) at = (at - 1) >> 1;
  }

  /** Takes items from the top for as long as they pass the test. */
  takeWhile(test: (item: Item) => boolean): Item[] {
    const taken: Item[] = [];
    for (let top = this.top; top !== undefined && test(top); top = this.top) {
      taken.push(top);
      this.#removeTop();
    }
    return taken;
  }

  #removeTop(): void {
    const last = this.#items.pop() as Item;
    if (this.#items.length === 0) return;
    this.#items[0] = last;
    for (let at = 0; ; ) {
      const left = 2 * at + 1;
      const child = this.#isLess(left + 1, left) ? left + 1 : left;
      if (!this.#swapIfLess(child, at)) return;
      at = child;
    }
  }

  #isLess(a: number, b: number): boolean {
    return a < this.#items.length && this.#compare(this.#items[a] as Item, this.#items[b] as Item) < 0;
  }

  #swapIfLess(a: number, b: number): boolean {
    if (!this.#isLess(a, b)) return false;
    [this.#items[a], this.#items[b]] = [this.#items[b] as Item, this.#items[a] as Item];
    return true;
  }
}
