// Words what the server, the console and the prompt all say. A browser can load this file.
import { formatClock } from '../../core/time.ts';
import type { Criterion, OpenPrompt, Person } from './protocol.ts';

/** Such as `Ann (crew)`, or `the crew` for someone who gave no name. */
export function nameInSentence({ role, user }: Person): string {
  return user ? `${user} (${role})` : `the ${role}`;
}

/** The same name, to start a line with. */
export function nameOf(person: Person): string {
  return person.user ? nameInSentence(person) : `The ${person.role}`;
}

/** A requirement is worded as a fact, such as "The range is go", so alone it would say the opposite of what happened. */
export function describeUnmet({ id, text }: Criterion): string {
  return `${id ?? 'The procedure'} requires: ${text}`;
}

export function describeNoGo(criterion: Criterion): string {
  return `${criterion.console ? `${criterion.console} is no-go` : 'No-go'}. ${describeUnmet(criterion)}`;
}

/** The words that answer a step. An `ENTER` of a number has none. */
export function choicesOf({ kind, states }: OpenPrompt): readonly string[] {
  return { confirm: ['YES', 'NO'], direct: ['DONE', 'NO'], enter: states ?? [] }[kind];
}

export function timeLeft({ deadline }: OpenPrompt, time: number): string {
  return `${formatClock(Math.ceil(deadline - time - 1e-6))} left`;
}

/** A prompt is urgent in the last quarter of its time. */
export function isUrgent({ since, deadline }: OpenPrompt, time: number): boolean {
  return deadline - time <= (deadline - since) / 4;
}
