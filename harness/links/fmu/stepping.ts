// Decides the length of an FMU's steps.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { fmuStepMisfit } from '../../core/diagnostics/fmus.ts';
import { toMicroseconds, toSeconds, type Timebase } from '../../core/time.ts';
import type { Fmu, Stepping } from './fmu.ts';

/** A run with shorter steps that keeps its cycle gives the FMU several steps in each. */
export function steppingOf({ fixedStep, description }: Fmu, timebase: Timebase): Stepping {
  const { cycleMicroseconds, refinement, keepsCycle } = timebase;
  const stepsInACycle = keepsCycle ? refinement : 1;
  return {
    cycleMicroseconds,
    stepMicroseconds: fixedStep === undefined ? cycleMicroseconds / stepsInACycle : toMicroseconds(fixedStep),
    // A solver that picks its own steps shortens them only for a finer tolerance.
    tolerance: description.tolerance && description.tolerance / refinement ** 2,
  };
}

/** Only the cycle as it is written must fit. On a shorter one, the FMU steps in those cycles in which a step ends. */
export function checkFixedStep({ fixedStep, at }: Fmu, timebase: Timebase): Diagnostic[] {
  if (fixedStep === undefined || timebase.refinement > 1) return [];
  const fits = timebase.cycleMicroseconds % toMicroseconds(fixedStep) === 0;
  return fits ? [] : [fmuStepMisfit(at, fixedStep, toSeconds(1, timebase))];
}
