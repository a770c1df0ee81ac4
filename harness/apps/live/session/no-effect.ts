// Says what a command failed to change. The crew are told only what they could read off their own panels.
import { formatQuantity, formatState } from '../../../core/format.ts';
import type { Simulation } from '../../../executive/simulation.ts';
import type { Role } from '../protocol.ts';
import type { GoalCommand } from './commands.ts';

type Plain = NonNullable<GoalCommand['commands']>[number];

/** Call it before the command is applied, and call what it returns once that has been done. */
export function expectEffect(simulation: Simulation, { commands = [], by }: GoalCommand): () => string[] {
  // In a longer text, one command may be meant to undo another.
  const [only] = commands.length === 1 ? commands : [];
  if (!only) return () => [];
  const needless = whyNeedless(simulation, only);
  return () => (needless.length > 0 ? needless : whyIneffective(simulation, only, by.role));
}

function whyNeedless(simulation: Simulation, command: Plain): string[] {
  const { names, countdown, holding } = simulation;
  const failureOf = (id: number) => simulation.failures().find(({ name }) => name === names.variables[id]!.name);
  const isScheduled = (name: string) => `The failure of ${name} was given with AT, so nothing ends or replaces it.`;
  switch (command.kind) {
    case 'holdCountdown':
    case 'resumeCountdown':
      if (countdown === null) return ['The count has not started.'];
      return holding === (command.kind === 'holdCountdown')
        ? [`The count was ${holding ? 'already' : 'not'} held.`]
        : [];
    case 'set': {
      const isSame = command.sets.every(({ variable, value }) => simulation.read(variable) === value);
      return isSame && command.pulse === undefined
        ? command.sets.map(({ variable }) => describe(simulation, variable, 'already read'))
        : [];
    }
    case 'fail': {
      const failure = failureOf(command.variable);
      return failure?.scheduled ? [isScheduled(failure.name)] : [];
    }
    case 'reset': {
      const failures =
        command.variables === 'all' ? simulation.failures() : command.variables.flatMap((id) => failureOf(id) ?? []);
      if (failures.length === 0) return ['There was no such failure to reset.'];
      return failures.filter(({ scheduled }) => scheduled).map(({ name }) => isScheduled(name));
    }
    case 'answer':
    case 'operator':
    case 'startCountdown':
      return [];
  }
}

function whyIneffective(simulation: Simulation, command: Plain, role: Role): string[] {
  if (command.kind !== 'set') return [];
  const failed = new Set(simulation.failures().map(({ name }) => name));
  return command.sets.flatMap(({ variable, value }) => {
    if (simulation.read(variable) === value) return [];
    const isFailed = failed.has(simulation.names.variables[variable]!.name);
    const cause = isFailed ? ' It is failed.' : ' The model or the procedure has set it again.';
    return describe(simulation, variable, 'did not follow, and reads') + (role === 'instructor' ? cause : '');
  });
}

function describe(simulation: Simulation, id: number, verb: string): string {
  const { name, type, unit, states } = simulation.names.variables[id]!;
  const value = simulation.read(id);
  return `${name} ${verb} ${type === 'D' ? formatState(value, states) : formatQuantity(value, unit)}.`;
}
