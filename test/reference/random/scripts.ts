import fc from 'fast-check';
import type { PlantNames } from '../../../harness/model/check/variable.ts';
import type { PlantDriver } from '../../../harness/plant/driver.ts';
import { FAILURE_KINDS, FAILURES, type FailureKind } from '../../../harness/core/failures.ts';
import { pick, weighted } from './expressions.ts';

/** A variable by name, or, if the plant has none of that name, by number. */
export type Choice = readonly [name: string, number: number];

export interface Change {
  readonly kind: 'command' | FailureKind | 'end';
  readonly variable: Choice;
  readonly amount: number;
}

/** Wait, make the changes together, and settle. After a wait, and at the start, the changes are made in step 1. */
export interface Step {
  readonly wait: number;
  readonly changes: readonly Change[];
}

export const choices: fc.Arbitrary<Choice> = fc.tuple(
  weighted([3, pick('A0 D0 B0 E0')], [3, pick('A1 B1 D1 E1 A2 B2 D2 A3 D3')], [2, pick('ANY')]),
  fc.nat(2000),
);

export function choose(names: PlantNames, [name, number]: Choice): number {
  return names.ids.get(name) ?? names.ids.get([...names.ids.keys()].sort()[number % names.ids.size])!;
}

const change: fc.Arbitrary<Change> = fc.record({
  kind: weighted<Change['kind']>(
    [6, fc.constant('command')],
    [3, fc.constantFrom(...FAILURE_KINDS)],
    [2, fc.constant('end')],
  ),
  variable: choices,
  amount: fc.constantFrom(1, 0, 2, 3, -1, 0.5, 4.7, -3),
});

export const steps: fc.Arbitrary<Step> = fc.record({
  wait: weighted(
    [6, fc.constant(0)],
    [10, fc.integer({ min: 1, max: 6 })],
    [3, fc.nat(40)],
    [1, fc.oneof(fc.nat(300), fc.nat(1500))],
  ),
  changes: fc.array(change, { maxLength: 3 }),
});

export const scripts = fc.array(steps, { minLength: 1, maxLength: 20, size: 'max' });

/** A step in the terms of one plant. */
export interface BoundStep {
  readonly cycle: number;
  readonly changes: readonly { readonly kind: Change['kind']; readonly id: number; readonly amount: number }[];
}

/** An `end` goes to a variable that is failed, if any is. A failure that a variable cannot have becomes `stuck`. */
export function bind(script: readonly Step[], names: PlantNames): BoundStep[] {
  const failed: number[] = [];
  let cycle = 0;
  const bindChange = ({ kind, variable, amount }: Change) => {
    let id = choose(names, variable);
    if (kind === 'end' && failed.length) [id] = failed.splice(variable[1] % failed.length, 1);
    else if (kind !== 'end' && kind !== 'command') failed.push(id);
    const { type, integrated, selfReading } = names.variables[id];
    const refused = FAILURES[kind]?.followsTruth && (type === 'D' || integrated || selfReading);
    return { kind: refused ? 'stuck' : kind, id, amount: type === 'D' ? Number(amount >= 1) : amount } as const;
  };
  const fromCycleZero = script[0].wait ? [{ wait: 0, changes: [] }, ...script] : script;
  return fromCycleZero.map(({ wait, changes }) => ({ cycle: (cycle += wait), changes: changes.map(bindChange) }));
}

export function makeChanges(plant: Pick<PlantDriver, 'write' | 'fail' | 'endFailure'>, { changes }: BoundStep): void {
  for (const { kind, id, amount } of changes) {
    if (kind === 'command') plant.write(id, amount);
    else if (kind === 'end') plant.endFailure(id);
    else plant.fail(id, kind, amount);
  }
}

export function describeSteps(script: readonly BoundStep[], names: PlantNames): string {
  const words = ({ changes }: BoundStep) =>
    changes.map(({ kind, id, amount }) => `${kind} ${names.variables[id].name} ${amount}; `).join('');
  return script.map((step) => `cycle ${step.cycle}: ${words(step)}settle`).join('\n');
}
