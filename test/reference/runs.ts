import type { CheckedPlant } from '../../harness/model/check/plant.ts';
import { asOneSection } from '../../harness/model/check/wired.ts';
import { checkPlant } from '../../harness/model/check/check.ts';
import { compilePlant } from '../../harness/model/compile.ts';
import type { CompiledPlant } from '../../harness/model/compiled.ts';
import type { Optimization } from '../../harness/model/optimize/optimizations.ts';
import { describeLocation } from '../../harness/core/location.ts';
import { timebaseOf } from '../../harness/core/time.ts';
import { createWasmPlant } from '../../harness/plant/wasm/wasm-plant.ts';
import { PlantDriver } from '../../harness/plant/driver.ts';
import { PlantError } from '../../harness/plant/plant.ts';
import { parseModel } from '../../harness/model/syntax/parse.ts';
import { ReferencePlant } from './interpreter/plant.ts';
import { bind, describeSteps, makeChanges, type BoundStep, type Step } from './random/scripts.ts';

export function checked(files: readonly string[]): CheckedPlant {
  const models = files.map((text, index) => parseModel({ file: `${index}.model`, text }));
  const { plant, diagnostics } = checkPlant('RANDOM', { models, parts: [], databank: undefined });
  const errors = [...models.flatMap((model) => model.diagnostics), ...diagnostics].filter(
    (one) => one.severity === 'error',
  );
  if (!plant || errors.length) throw new Error(`the plant is refused: ${JSON.stringify(errors[0])}`);
  return plant;
}

/** Compiles the plant for its own cycle, with some optimisations switched off. */
export function compiledOf(plant: CheckedPlant, without: readonly Optimization[] = []): CompiledPlant {
  return compilePlant(asOneSection(plant), { timebase: timebaseOf(plant.cycle), without });
}

/** Compiles the plant once, and gives a function that makes running plants of it. */
export function plantFactoryOf(plant: CheckedPlant, without: readonly Optimization[] = []): () => PlantDriver {
  const compiled = compiledOf(plant, without);
  return () => new PlantDriver(createWasmPlant(compiled, plant), plant);
}

export interface Values {
  readonly seen: number[];
  readonly actual: number[];
}

export function valuesOf(running: Pick<PlantDriver, 'read' | 'readActual'>, plant: CheckedPlant): Values {
  return {
    seen: plant.variables.map((_, id) => running.read(id)),
    actual: plant.variables.map((_, id) => running.readActual(id)),
  };
}

/** What the reference saw. It stops at an error. */
export interface Expected {
  readonly afterStep: Values[];
  readonly endOfCycle: Values[];
  /** `places` has the reference's own, and those in other segments of the same level, which may be reported instead. */
  error?: { readonly step: number; readonly cycle: number; readonly reason: string; readonly places: string[] };
}

export function runReference(plant: CheckedPlant, script: readonly BoundStep[]): Expected {
  const reference = new ReferencePlant(plant, timebaseOf(plant.cycle));
  const expected: Expected = { afterStep: [], endOfCycle: [] };
  try {
    for (const step of script) {
      while (reference.cycle < step.cycle) {
        expected.endOfCycle.push(valuesOf(reference, plant));
        reference.nextCycle();
        if (reference.cycle < step.cycle) reference.settle();
      }
      makeChanges(reference, step);
      reference.settle();
      expected.afterStep.push(valuesOf(reference, plant));
    }
  } catch (error) {
    if (!(error instanceof PlantError)) throw error;
    const { running, segments, cycle } = reference;
    const others = segments.filter((other) => other !== running && other.level === running!.level);
    const alike = [...others, ...(error.message.includes('settle') ? [running!] : [])];
    const places = [error, ...alike.flatMap(({ source }) => [source, ...source.statements])].map(({ at }) =>
      describeLocation(at),
    );
    expected.error = { step: expected.afterStep.length, cycle, reason: error.message, places };
  }
  return expected;
}

export function assertSameValues(got: Values, expected: Values, plant: CheckedPlant, when: string): void {
  for (const view of ['seen', 'actual'] as const) {
    const id = got[view].findIndex((value, at) => value !== expected[view][at]);
    if (id < 0) continue;
    throw new Error(`${when}: ${view} ${plant.variables[id].name} is ${got[view][id]}, not ${expected[view][id]}`);
  }
}

export interface Trial {
  readonly plant: CheckedPlant;
  readonly script: readonly BoundStep[];
  readonly expected: Expected;
}

/** A plot holds each value from one stop to the next, so nothing may change in the cycles between. */
function assertStill({ plant, expected }: Trial, left: number, reached: number): void {
  expected.endOfCycle.slice(left + 1, reached).forEach((values, index) => {
    assertSameValues(expected.endOfCycle[left], values, plant, `with no stop in cycle ${left + 1 + index}`);
  });
}

/** Takes a compiled plant through some of the steps, and throws where it parts from the reference. False after an error. */
export function follow(
  driver: PlantDriver,
  trial: Trial,
  { from = 0, to = Infinity, eachChange = false } = {},
): boolean {
  const { plant, script, expected } = trial;
  const { error } = expected;
  const compare = (values: Values | undefined, when: string) => {
    if (!values)
      throw new Error(`${when}: no error, where in cycle ${error?.cycle} ${error?.reason} at ${error?.places[0]}`);
    assertSameValues(valuesOf(driver, plant), values, plant, when);
  };
  for (let step = from; step < Math.min(to, script.length); step++) {
    try {
      while (driver.cycle < script[step].cycle) {
        const left = driver.cycle;
        const stopped = driver.advance(script[step].cycle, eachChange);
        if (eachChange) assertStill(trial, left, driver.cycle);
        if (stopped) compare(expected.endOfCycle[driver.cycle], `in cycle ${driver.cycle}`);
      }
      makeChanges(driver, script[step]);
      driver.settle();
    } catch (thrown) {
      if (!(thrown instanceof PlantError)) throw thrown;
      const place = describeLocation(thrown.at);
      if (error?.step === step && error.cycle === driver.cycle && error.places.includes(place)) return false;
      const wanted = error ? `in cycle ${error.cycle} ${error.reason} at ${error.places[0]}` : 'there is none';
      throw new Error(`an error in cycle ${driver.cycle} at ${place} (${thrown.message}), where ${wanted}`, {
        cause: thrown,
      });
    }
    compare(expected.afterStep[step], `after step ${step}, in cycle ${driver.cycle}`);
  }
  return true;
}

/** Runs the reference, then `check`. A failure gets the plant's text and the script, so that a shrunk case can be read. */
export function tryOut(files: readonly string[], steps: readonly Step[], check: (trial: Trial) => void): void {
  let story = files.map((text, index) => `--- ${index}.model\n${text}`).join('\n');
  try {
    const plant = checked(files);
    const script = bind(steps, plant);
    story += `\n--- script\n${describeSteps(script, plant)}`;
    check({ plant, script, expected: runReference(plant, script) });
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${story}\n---`, { cause: error });
  }
}
