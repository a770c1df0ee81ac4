// Validates the values and commands that come from outside the program, since the checker has not seen them. A NaN
// could make every comparison false, so it is refused. Each function throws a RangeError.
import { amountKindOf, FAILURES, FIXED_KINDS, nounOf } from '../../core/failures.ts';
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { FailureRequest, OutsideCommand, ScheduledFailure, Setting } from '../controls.ts';

export function requireVariable(names: PlantNames, id: VariableId): Variable {
  const variable = names.variables[id];
  if (!variable) throw new RangeError(`The plant ${names.name} has no variable number ${id}`);
  return variable;
}

export function requireSeconds(what: string, seconds: number | undefined): void {
  if (seconds !== undefined && !(Number.isFinite(seconds) && seconds >= 0))
    throw new RangeError(`${what} must be 0 or more seconds, not ${seconds}`);
}

export function validateSetting(names: PlantNames, { variable, value }: Setting): void {
  const { name, type } = requireVariable(names, variable);
  if (!Number.isFinite(value)) throw new RangeError(`<${name}> needs a finite number, not ${value}`);
  if (type === 'D' && value !== 0 && value !== 1)
    throw new RangeError(`<${name}> is ON or OFF, and cannot be ${value}`);
}

function validateFailure(
  names: PlantNames,
  { variable, failure, amount = NaN, period, duration }: FailureRequest,
): void {
  const { name, type, integrated, selfReading } = requireVariable(names, variable);
  if (FAILURES[failure].followsTruth && (type === 'D' || integrated || selfReading))
    throw new RangeError(`<${name}> can only be ${FIXED_KINDS.join(' or ')}: it cannot have ${nounOf(failure)}`);
  if (amountKindOf(failure)) validateSetting(names, { variable, value: amount });
  requireSeconds('The period of a failure', period);
  requireSeconds('The duration of a failure', duration);
}

export function validateScheduled(names: PlantNames, failure: ScheduledFailure): void {
  validateFailure(names, failure);
  requireSeconds('The onset of a failure', failure.onset);
}

export function validateCommand(names: PlantNames, command: OutsideCommand): void {
  switch (command.kind) {
    case 'set':
      requireSeconds('A pulse', command.pulse);
      for (const setting of command.sets) {
        validateSetting(names, setting);
        const { name, type } = requireVariable(names, setting.variable);
        if (command.pulse !== undefined && type === 'C')
          throw new RangeError(`<${name}> is continuous, and cannot be pulsed`);
      }
      return;
    case 'fail':
      return validateFailure(names, command);
    case 'reset':
      if (command.variables !== 'all') for (const variable of command.variables) requireVariable(names, variable);
      return;
    case 'startCountdown':
      if (!Number.isFinite(command.time)) throw new RangeError(`A countdown cannot start at ${command.time}`);
      return;
    // Only the run knows whether an answer suits its prompt.
    case 'answer':
    case 'operator':
    case 'holdCountdown':
    case 'resumeCountdown':
      return;
    case 'perform': {
      const { name, header } = command.program;
      if (header.plant !== names.name)
        throw new RangeError(`${name} is for the plant ${header.plant}, not ${names.name}`);
      return;
    }
    default:
      command satisfies never;
  }
}
