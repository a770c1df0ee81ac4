// The diagnostics of the patterns, roles and exceptions of `MAY FAIL`.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { didYouMean, grouped } from '../../words.ts';

const NAMES_SHOWN = 3;

/** Writes `<A>, <B>, <C> and 9 more`. */
function some(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => `<${name}>`);
  return shown.join(', ') + (names.length > NAMES_SHOWN ? ` and ${grouped(names.length - NAMES_SHOWN)} more` : '');
}

export const matchesNothing = defineError(
  'matches-nothing',
  'A pattern, a role or a filter in MAY FAIL selects no failure mode.',
  (written: string, what: string, hint: string, suggestion?: string) => [
    `${written} matches no ${what}, so it would add nothing to the campaign.`,
    didYouMean(suggestion, hint),
  ],
);

export const exceptsNothing = defineError(
  'excepts-nothing',
  'An EXCEPT in MAY FAIL removes no failure mode.',
  (written: string, suggestion: string | undefined) => [
    `EXCEPT ${written} removes nothing from this MAY FAIL.`,
    didYouMean(suggestion, 'Correct it, or remove it. `goal list modes` shows the declared modes and their words.'),
  ],
);

export const exceptsAll = defineError(
  'excepts-all',
  'An EXCEPT in MAY FAIL removes all that a name, a pattern or a role selects.',
  (written: string) => [`EXCEPT leaves nothing of ${written}.`, 'Narrow the EXCEPT, or remove what it cancels.'],
);

export const modeWithoutAmount = defineError(
  'mode-without-amount',
  'MAY FAIL selects a declared mode whose amount is not known, such as the offset of a sensor with no range.',
  (names: readonly string[], words: readonly string[], obstacle: string) => [
    `The failure modes ${words.map((each) => `"${each}"`).join(', ')} of ${some(names)} cannot be tried: ${obstacle}.`,
    'Supply that, or declare modes with the same words and their own amounts. To do without them, leave them out with EXCEPT.',
  ],
);

export const modeWithoutOffset = defineWarning(
  'mode-without-offset',
  'MAY FAIL selects the offset or the drift of a sensor that is an integral, or that is computed from itself.',
  (names: readonly string[]) => [
    `This campaign tries no offset and no drift of ${some(names)}: an integral, or a variable that is computed from itself, cannot have one.`,
    'Keep the state in a physical variable, and copy it to the sensor. To do without those modes, leave them out with EXCEPT.',
  ],
);

export const leftOutWithoutRole = defineWarning(
  'left-out-without-role',
  'A pattern, a role or EVERYTHING passes over a variable that has no role, and that the procedure uses or the pattern matches.',
  (names: readonly string[]) => [
    `This campaign never fails ${some(names)}, for want of a role or a declared failure mode.`,
    'Give each its role in the databank, or a MAY FAIL of its own. If it cannot fail, its role is physical.',
  ],
);
