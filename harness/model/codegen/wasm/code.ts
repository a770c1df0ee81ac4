// WebAssembly code as a tree of bytes, with its control flow. Code is built by nesting expressions, and a branch names
// its target. The bytes are those of the binary format in the WebAssembly Core Specification.
/** A byte, a list of code in order, or a mark from which `assemble` works out the depth of a branch. */
export type Code = number | readonly Code[] | Enter | Leave | Branch;

/** The target of a branch. */
export type Label = symbol;
/** The types of value that the compiler uses. */
export type WasmType = 'i32' | 'i64' | 'f64' | 'v128';

interface Enter {
  readonly enter: Label;
}
interface Leave {
  readonly leave: true;
}
interface Branch {
  readonly branchTo: Label;
}

/** The byte for each type. */
export const TYPE_CODES: Record<WasmType, number> = { i32: 0x7f, i64: 0x7e, f64: 0x7c, v128: 0x7b };
const NO_RESULT = 0x40;
const END: Code = [0x0b, { leave: true }];

/** A whole number in unsigned LEB128. */
export function unsigned(value: number): number[] {
  const bytes: number[] = [];
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value);
  return bytes;
}

/** A whole number in signed LEB128. */
export function signed(value: number): number[] {
  const bytes: number[] = [];
  for (; value < -0x40 || value >= 0x40; value >>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value & 0x7f);
  return bytes;
}

function scope(opcode: number, body: (label: Label) => Code, result?: WasmType, label: Label = Symbol()): Code {
  return [opcode, result ? TYPE_CODES[result] : NO_RESULT, { enter: label }, body(label), END];
}

/** A branch to the label leaves the block. */
export const block = (body: (leave: Label) => Code, result?: WasmType, label?: Label): Code =>
  scope(0x02, body, result, label);

/** A branch to the label starts the body again; its end leaves it. */
export const loop = (body: (again: Label) => Code): Code => scope(0x03, body);

/** Goes to the label. */
export const branch = (label: Label): Code => [0x0c, { branchTo: label }];
/** Goes to the label unless the test is 0. */
export const branchIf = (label: Label, test: Code): Code => [test, 0x0d, { branchTo: label }];

/** An `if` that leaves no value. */
export function when(test: Code, then: Code, otherwise?: Code): Code {
  return [test, scope(0x04, () => (otherwise === undefined ? then : [then, 0x05, otherwise]))];
}

/** Evaluates only the side that it picks. */
export function choose(type: WasmType, test: Code, then: Code, otherwise: Code): Code {
  return [test, scope(0x04, () => [then, 0x05, otherwise], type)];
}

/** A loop with its test first. */
export function repeatWhile(test: Code, body: Code): Code {
  return loop((again) => when(test, [body, branch(again)]));
}

/** Evaluates both sides, and then the test. */
export const select = (test: Code, then: Code, otherwise: Code): Code => [then, otherwise, test, 0x1b];
/** Returns from the function. */
export const leaveWith = (value: Code = []): Code => [value, 0x0f];
/** Evaluates a value and drops it. */
export const discard = (value: Code): Code => [value, 0x1a];
/** Throws an error into JavaScript. */
export const trap: Code = 0x00;

/** Appends the bytes of the code. It does not recurse, because a sum of thousands of terms is a tree as deep. */
export function assemble(code: Code, bytes: number[]): void {
  const pending: Code[] = [code];
  const open: Label[] = [];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'number') bytes.push(next);
    else if ('length' in next) for (let index = next.length - 1; index >= 0; index--) pending.push(next[index] ?? []);
    else if ('enter' in next) open.push(next.enter);
    else if ('leave' in next) open.pop();
    else bytes.push(...unsigned(open.length - 1 - open.lastIndexOf(next.branchTo)));
  }
}
