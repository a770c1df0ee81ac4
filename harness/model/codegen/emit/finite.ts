import { type Code, trap, when } from '../wasm/code.ts';
import { f64, i32 } from '../wasm/instructions.ts';
import type { Local } from '../wasm/locals.ts';
import type { Value } from '../../schedule/shape.ts';
import type { NodeScope } from './scope.ts';

interface Unchecked {
  readonly held: Local;
  readonly fault: number;
  readonly site: number;
  /** The cell that readers see it in, until that is assigned again. */
  cell: number | undefined;
  /** A later unchecked value cannot be finite unless this one is. */
  covered: boolean;
}

/** The cells that make the value NaN or infinite if they are. */
function contagious(value: Value): number[] {
  switch (value.kind) {
    case 'cell':
      return [value.cell];
    case 'negate':
    case 'square':
      return contagious(value.operand);
    case 'call':
      return value.name === 'SQRT' || value.name === 'ABS' ? value.args.flatMap(contagious) : [];
    case 'chain':
      if (value.rest.some(([operator]) => operator === '**')) return [];
      return [value.first, ...value.rest.flatMap(([operator, operand]) => (operator === '/' ? [] : [operand]))].flatMap(
        contagious,
      );
    default:
      return [];
  }
}

/** Values whose check for NaN and infinity is put off, so that one test can serve a whole run. Only for code that cannot be skipped. */
export class FiniteChecks {
  readonly #scope: NodeScope;
  readonly #unchecked: Unchecked[] = [];
  readonly #spare: Local[] = [];

  constructor(scope: NodeScope) {
    this.#scope = scope;
  }

  /** `code` computes `value`, which then goes into `cell`, if any. */
  later(value: Value, code: Code, fault: number, site: number, cell?: number): Code {
    const sources = contagious(value);
    for (const earlier of this.#unchecked)
      earlier.covered ||= earlier.cell !== undefined && sources.includes(earlier.cell);
    this.forget(cell);
    const held = this.#spare.pop() ?? this.#scope.variable('f64');
    // Readers of a failed variable do not see what is assigned to it.
    this.#unchecked.push({ held, fault, site, cell: this.#scope.faulted ? undefined : cell, covered: false });
    return held.tee(code);
  }

  /** The cell may be assigned again. */
  forget(cell: number | undefined): void {
    for (const earlier of this.#unchecked) if (earlier.cell === cell) earlier.cell = undefined;
  }

  /** Checks them now, if there are more than `allowed`: 0 times them is 0 unless one is not finite. */
  check(allowed = 0): Code {
    if (this.#unchecked.length <= allowed) return [];
    const product = this.#unchecked.reduce(
      (code, { held, covered }) => (covered ? code : f64.mul(code, held.get)),
      f64.of(0),
    );
    const finite = f64.ge(product, f64.of(0));
    const code = when(i32.isZero(finite), [this.blame(), trap]);
    this.#spare.push(...this.#unchecked.splice(0).map(({ held }) => held));
    return code;
  }

  /** Ends the run at the first of them that is not finite, if one is. */
  blame(): Code {
    return this.#unchecked.map(({ held, fault, site }) =>
      when(i32.isZero(f64.isFinite(held.get)), this.#scope.fault(site, fault, held.get)),
    );
  }
}
