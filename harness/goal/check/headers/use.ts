// Chooses the plant that a program is checked against.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { nearest } from '../../../core/nearest.ts';
import type { Program } from '../../syntax/tree.ts';
import { NO_PLANT, UNKNOWN_PLANT, type PlantView, type CheckSession } from '../session.ts';

const MAX_PLANTS_SHOWN = 10;

interface Choice {
  /** The program is to be run by itself, so having no plant is an error. */
  readonly required: boolean;
  readonly fallback?: string | undefined;
}

export function choosePlant(session: CheckSession, program: Program, { required, fallback }: Choice): PlantView {
  const plants = session.sources.plantNames();
  const listed = () => plants.slice(0, MAX_PLANTS_SHOWN).join(', ') + (plants.length > MAX_PLANTS_SHOWN ? ', ...' : '');
  const [use] = program.header.flatMap((statement) => (statement.kind === 'use' ? [statement.name] : []));
  const wanted = use ?? (fallback === undefined ? undefined : { name: fallback.toUpperCase(), at: program.at });
  if (wanted) {
    if (plants.includes(wanted.name)) return session.plant(wanted.name);
    session.report(problem.unknownPlant(wanted.at, wanted.name, nearest(wanted.name, plants), listed()));
    return UNKNOWN_PLANT;
  }
  const [first] = plants;
  if (first === undefined) {
    if (required) session.report(problem.noPlant(program.at, program.name));
    return NO_PLANT;
  }
  if (plants.length === 1) return session.plant(first);
  // The USE of a broken program may be what has the syntax error.
  if (required && !program.broken) session.report(problem.whichPlant(program.at, program.name, listed(), first));
  return UNKNOWN_PLANT;
}
