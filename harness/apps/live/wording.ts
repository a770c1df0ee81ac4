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

export function describeNoGo({ console, id, text }: Criterion): string {
  return `${console ? `${console} is no-go` : 'No-go'}${id ? ` on ${id}` : ''}: ${text}`;
}
