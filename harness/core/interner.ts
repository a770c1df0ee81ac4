// Gives each distinct plain value a number, so that equal values can be shared.

const REMEMBERED = 8;

function alike(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return false;
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) if (!alike(left[index], right[index])) return false;
    return true;
  }
  const [one, other] = [left as Record<string, unknown>, right as Record<string, unknown>];
  let keys = 0;
  for (const key in one) {
    const [part, counterpart] = [one[key], other[key]];
    if (part !== counterpart && !alike(part, counterpart)) return false;
    if (part !== undefined) keys++;
  }
  for (const key in other) if (other[key] !== undefined) keys--;
  return keys === 0;
}

/** Equal values mostly arrive close together, so the last few are compared directly before a key is made. */
export class Interner<Value> {
  readonly values: Value[] = [];
  readonly #byKey = new Map<string, number>();
  readonly #recent: number[] = [];

  /** The values as JSON. */
  get keys(): string[] {
    return [...this.#byKey.keys()];
  }

  numberOf(value: Value): number {
    const recent = this.#recent.find((number) => alike(this.values[number], value));
    if (recent !== undefined) return recent;
    const key = JSON.stringify(value);
    const number = this.#byKey.get(key) ?? this.values.push(value) - 1;
    this.#byKey.set(key, number);
    if (this.#recent.unshift(number) > REMEMBERED) this.#recent.pop();
    return number;
  }
}
