// Finds which of a list of variables have changed since it last looked.
import type { Simulation } from '../../../executive/simulation.ts';
import type { VariableId } from '../../../model/check/variable.ts';

export class Scanner {
  readonly #variables: readonly VariableId[];
  readonly #read: () => Float64Array;
  readonly #last: Float64Array;

  constructor(simulation: Simulation, variables: readonly VariableId[]) {
    this.#variables = variables;
    this.#read = simulation.reader(variables);
    this.#last = new Float64Array(variables.length);
    this.forget();
  }

  scan(onChange: (variable: VariableId, value: number) => void): void {
    const [values, last] = [this.#read(), this.#last];
    for (let index = 0; index < values.length; index++)
      if (values[index] !== last[index]) onChange(this.#variables[index]!, (last[index] = values[index]!));
  }

  /** The next scan tells of every variable. */
  forget(): void {
    this.#last.fill(NaN);
  }
}
