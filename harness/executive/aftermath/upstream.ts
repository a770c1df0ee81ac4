// Follows the plant's dependencies backward, to find what can affect a variable.
import type { VariableId } from '../../model/check/variable.ts';
import type { Run } from '../run/run.ts';

/** Gives the variables and all that they depend on. If the plant's structure is unknown, that is every variable. */
export function upstreamOf({ plant: { structure }, setup }: Run, variables: readonly VariableId[]): Set<VariableId> {
  if (!structure) return new Set(variables.length > 0 ? setup.names.variables.keys() : []);
  const upstream = new Set(variables);
  // A set's iterator also visits the items that are added during the loop.
  for (const variable of upstream) for (const input of structure.inputsOf(variable)) upstream.add(input);
  return upstream;
}

/** Makes a function that tells whether a variable, or any that it depends on, satisfies `isSource`. */
export function dependenceOn(run: Run, isSource: (variable: VariableId) => boolean): (variable: VariableId) => boolean {
  const { structure } = run.plant;
  if (!structure) {
    const hasSource = run.setup.names.variables.some((_, variable) => isSource(variable));
    return () => hasSource;
  }
  const independent = new Set<VariableId>();
  const [dependent, tried] = [new Set<VariableId>(), new Set<VariableId>()];
  return (start) => {
    const upstream = new Set([start]);
    for (const variable of upstream) {
      if (independent.has(variable)) continue;
      if (dependent.has(variable) || (!tried.has(variable) && isSource(variable))) {
        dependent.add(variable).add(start);
        return true;
      }
      tried.add(variable);
      // A totaliser is an input of its own segment, but changes nothing else in it, however long it counts.
      for (const input of structure.inputsOf(variable)) if (run.variable(input).read) upstream.add(input);
    }
    for (const variable of upstream) independent.add(variable);
    return false;
  };
}
