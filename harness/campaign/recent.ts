// A cache of the few values that were asked for last.
export class Recent<Value> {
  readonly #size: number;
  /** A map iterates in the order of insertion, so the first key is the one that was asked for longest ago. */
  readonly #values = new Map<string, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  get(key: string, make: () => Value): Value {
    const value = this.#values.has(key) ? this.#values.get(key)! : make();
    this.#values.delete(key);
    this.#values.set(key, value);
    if (this.#values.size > this.#size) this.#values.delete(this.#values.keys().next().value!);
    return value;
  }
}
