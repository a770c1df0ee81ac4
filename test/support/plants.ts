// The executive's tests run twice: on the compiled plant, and on the reference interpreter. See vitest.config.ts.
import { inject, test } from 'vitest';
import type { Plant } from '../../harness/plant/plant.ts';
import { PlantPool } from '../../harness/project/plant-pool.ts';
import { Prepared } from '../../harness/project/prepared.ts';
import { InterpretedPlant } from '../reference/interpreter/as-plant.ts';

const isInterpreted = inject('plant') === 'interpreted';

/** For a test of what only the compiled plant promises, such as passing over idle hours. */
export const compiledTest = test.skipIf(isInterpreted);

/** The same program on the interpreter, which `wrap` may take capabilities from. */
export function onInterpreter({ checked, plant, timebase, links }: Prepared, wrap = (whole: Plant) => whole): Prepared {
  const instances = () => new PlantPool(() => wrap(new InterpretedPlant(plant.checked(), timebase)));
  return new Prepared(
    checked,
    { names: plant.names, checked: () => plant.checked(), instances },
    timebase,
    true,
    links,
  );
}

/** The program on the plant that this run of the suite is for. */
export function onPlantUnderTest(program: Prepared): Prepared {
  return isInterpreted ? onInterpreter(program) : program;
}
