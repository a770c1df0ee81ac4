// Lowers a condition to the IR from which a watch is compiled.
import type { Comparison } from '../../../model/check/plant.ts';
import type { Condition, Formula } from '../../../goal/check/condition.ts';
import { KEY, WATCH } from '../../../model/codegen/memory.ts';

/** Which extreme of its margin a watch keeps, if any. */
export type Tracking = 'least' | 'greatest' | undefined;

/**
 * A condition whose numbers and variables are moved into the watch's record, so that conditions of the same structure
 * share one function.
 */
export interface WatchIR {
  readonly root: ConditionIR;
  readonly track: Tracking;
  readonly readsClock: boolean;
  readonly hasPower: boolean;
  /** The locals that it reads, and their places in the record. */
  readonly locals: readonly { readonly local: number; readonly place: number }[];
  /** The places in the record of the latest margin and the extreme one. Each has the layout `MARGIN`. */
  readonly latest: number;
  readonly extreme: number;
  readonly size: number;
}

/** The record of one margin: its size, its subject's value, its cycle and its test. */
export const MARGIN = { margin: 0, value: 8, cycle: 16, test: 20, size: 24 } as const;

/** A `place` is a byte offset in the watch's record. */
export type FormulaIR =
  | { readonly kind: 'stored'; readonly place: number }
  | { readonly kind: 'variable'; readonly place: number; readonly discrete: boolean; readonly actual: boolean }
  | Extract<Formula, { kind: 'builtin' }>
  | { readonly kind: 'negate' | 'abs'; readonly operand: FormulaIR }
  | {
      readonly kind: 'chain';
      readonly first: FormulaIR;
      readonly rest: readonly (readonly [Extract<Formula, { kind: 'arithmetic' }>['operator'], FormulaIR])[];
    };

/** One comparison. `test` is its number among those of the condition, in the order written. */
export type TestIR = { readonly test: number; readonly subject: FormulaIR } & (
  | { readonly kind: 'state'; readonly on: boolean }
  | { readonly kind: 'order'; readonly operator: Comparison; readonly limit: FormulaIR }
  | { readonly kind: 'range'; readonly low: FormulaIR; readonly high: FormulaIR }
  | { readonly kind: 'clock'; readonly countdown: boolean; readonly time: FormulaIR }
);

/** A test, or logic on conditions. */
export type ConditionIR =
  | TestIR
  | { readonly kind: 'not'; readonly operand: ConditionIR }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly ConditionIR[] }
  /** `scratch` has room for the margin of each operand. */
  | {
      readonly kind: 'atLeast';
      readonly count: number;
      readonly operands: readonly ConditionIR[];
      readonly scratch: number;
    };

/** What goes into the record of a watch on one condition: doubles, and the addresses of variables. */
export interface WatchOperands {
  readonly numbers: readonly (readonly [place: number, value: number])[];
  readonly variables: readonly (readonly [place: number, variable: number])[];
}

/** Gives the IR of a condition, and the operands that go into its record. */
export function lowerCondition(
  condition: Condition,
  track: Tracking,
  isDiscrete: (variable: number) => boolean,
): { ir: WatchIR } & WatchOperands {
  const numbers: [number, number][] = [];
  const variables: [number, number][] = [];
  const locals: { local: number; place: number }[] = [];
  let size: number = WATCH.operands;
  let tests = 0;
  let readsClock = false;
  let hasPower = false;
  const reserve = (bytes = 8) => (size += bytes) - bytes;

  function formula(node: Formula): FormulaIR {
    switch (node.kind) {
      case 'number':
        numbers.push([size, node.value]);
        return { kind: 'stored', place: reserve() };
      case 'local':
        locals.push({ local: node.local, place: size });
        return { kind: 'stored', place: reserve() };
      case 'variable': {
        const place = reserve(KEY.size) + KEY.address;
        variables.push([place, node.variable]);
        return { kind: 'variable', place, discrete: isDiscrete(node.variable), actual: node.actual };
      }
      case 'builtin':
        readsClock ||= node.name !== 'HOLDING';
        return { kind: 'builtin', name: node.name };
      case 'negate':
      case 'abs':
        return { kind: node.kind, operand: formula(node.operand) };
      case 'arithmetic': {
        const links: (typeof node)[] = [];
        let first: Formula = node;
        for (; first.kind === 'arithmetic'; first = first.left) links.push(first);
        hasPower ||= links.some(({ operator }) => operator === '**');
        return {
          kind: 'chain',
          first: formula(first),
          rest: links.reverse().map(({ operator, right }) => [operator, formula(right)]),
        };
      }
    }
  }

  function lower(node: Condition): ConditionIR {
    switch (node.kind) {
      case 'state':
        return { kind: 'state', test: tests++, subject: formula(node.subject), on: node.on };
      case 'order':
        return {
          kind: 'order',
          test: tests++,
          subject: formula(node.subject),
          operator: node.operator,
          limit: formula(node.limit),
        };
      case 'range':
        return {
          kind: 'range',
          test: tests++,
          subject: formula(node.subject),
          low: formula(node.low),
          high: formula(node.high),
        };
      case 'clock':
        return {
          kind: 'clock',
          test: tests++,
          subject: formula({ kind: 'builtin', name: node.clock }),
          countdown: node.clock === 'CDT',
          time: formula(node.time),
        };
      case 'not':
        return { kind: 'not', operand: lower(node.operand) };
      case 'and':
      case 'or':
        return { kind: node.kind, operands: node.operands.map(lower) };
      case 'atLeast':
        return {
          kind: 'atLeast',
          count: node.count,
          operands: node.operands.map(lower),
          scratch: reserve(track ? node.operands.length * MARGIN.size : 0),
        };
    }
  }

  const root = lower(condition);
  const [latest, extreme] = [reserve(track ? MARGIN.size : 0), reserve(track ? MARGIN.size : 0)];
  return { ir: { root, track, readsClock, hasPower, locals, latest, extreme, size }, numbers, variables };
}
