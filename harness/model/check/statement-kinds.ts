// What the checker must know about each kind of checked statement, besides what it reads and assigns.
import type { ModelStatement } from './plant.ts';

interface StatementKind {
  /** Present if it keeps time, so that no `DIF` or jump may skip it. This is what a message calls it. */
  readonly timekeeper: string | undefined;
  /** It allows for the time since its segment's last run, so a shorter `T` makes it more exact and not quicker. */
  readonly allowsForStep: boolean;
  /** It decides which other statements run. */
  readonly isControl: boolean;
}

/** The properties of each kind. */
export const STATEMENT_KINDS: Readonly<Record<ModelStatement['kind'], StatementKind>> = {
  assign: { timekeeper: undefined, allowsForStep: false, isControl: false },
  relay: { timekeeper: 'A delayed assignment', allowsForStep: false, isControl: false },
  integrate: { timekeeper: 'INTGRL', allowsForStep: true, isControl: false },
  update: { timekeeper: 'UPDATE', allowsForStep: false, isControl: false },
  propagate: { timekeeper: 'PROP', allowsForStep: false, isControl: false },
  sort: { timekeeper: undefined, allowsForStep: false, isControl: false },
  flow: { timekeeper: undefined, allowsForStep: false, isControl: false },
  if: { timekeeper: undefined, allowsForStep: false, isControl: true },
  jump: { timekeeper: undefined, allowsForStep: false, isControl: true },
  label: { timekeeper: undefined, allowsForStep: false, isControl: true },
};
