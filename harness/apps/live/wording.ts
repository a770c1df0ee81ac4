// Words what the server, the console and the prompt all say. A browser can load this file.
import type { Criterion, Person } from './protocol.ts';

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
