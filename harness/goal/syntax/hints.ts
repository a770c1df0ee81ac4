// The hints of GOAL's syntax errors: the form of each statement, and common mistakes.
import { FAILURE_SYNTAX } from '../../core/failures.ts';
import type { Hints, Mistake } from '../../core/syntax/grammar/explain.ts';

const USAGE: Readonly<Record<string, string>> = {
  ACCEPT: 'ACCEPT <V>|OPERATOR (STEP), ... FOR [TAG] TEXT(reason);',
  AFTERMATH: 'AFTERMATH 30 MIN;',
  ALWAYS: 'ALWAYS condition [WITHIN time];',
  ANSWER: 'ANSWER (STEP) WITH YES|NO|DONE|value [BY TEXT(who)];',
  APPLY: 'APPLY value TO <V>, ...;',
  ASSIGN: 'ASSIGN (S) = state;',
  ATTACH: 'ATTACH (CONTROLLER);',
  BEGIN: 'BEGIN SEQUENCE;` or `BEGIN PROGRAM (NAME) [REVISION word] [WITH <V>, (X), ...];',
  CLOSE: 'CLOSE <V>, ... [FOR time];',
  CASES: 'CASES (NAME) = value, ...;` or `CASES FROM (TABLE);',
  CONCURRENTLY: 'CONCURRENTLY action;',
  CONFIRM: 'CONFIRM (NAME) TEXT(question) THAT condition WITHIN time [ELSE action];',
  CYCLE: 'CYCLE 5 MSEC;',
  DECLARE: 'DECLARE NUMBER|QUANTITY|STATE (NAME) [= value], ...;',
  DELAY: 'DELAY time [OR UNTIL condition];',
  DIRECT: 'DIRECT (NAME) TEXT(instruction) TO command WITHIN time [ELSE action];',
  DISPLAY: 'DISPLAY TEXT(words), <V>, (X), ...;',
  END: 'END SEQUENCE;` or `END PROGRAM;',
  ENTER: 'ENTER (LOCAL) TEXT(request) FROM <V> WITHIN time [ELSE action];',
  EVERY: 'EVERY time CONCURRENTLY action;',
  EXPECT: 'EXPECT GO|SCRUB|NOGO|HAZARD [OR ...] [TEXT(part of the reason)];',
  FAIL: `FAIL <V> [${FAILURE_SYNTAX}] [INTERMITTENT period] [AT time] [FOR time];`,
  FINALLY: 'FINALLY action;',
  GO: 'GO TO STEP 20;',
  GOTO: 'GOTO STEP 20;',
  HOLD: 'HOLD COUNTDOWN;',
  IF: 'IF condition, action; [ELSE action;]',
  LET: 'LET (X) = formula;',
  MAY: `MAY FAIL <V>, ... [${FAILURE_SYNTAX}] [INTERMITTENT period] [AT a THRU b] [FOR a THRU b] [PROBABILITY p];\`, \`MAY FAIL <V*>|EVERY SENSOR|EVERYTHING [AS TEXT(words)] [EXCEPT ...];\` or \`MAY VARY <V> FROM a THRU b;`,
  MEANWHILE: 'MEANWHILE [AT|AFTER time,] action;',
  NOISE: 'NOISE SEED 7;',
  ON: 'ON SCRUB action;',
  OPEN: 'OPEN <V>, ... [FOR time];',
  OPERATOR: 'OPERATOR [(STEP)] TAKES time [THRU time];` or `OPERATOR IS LIVE | SIMULATED;',
  PERFORM: 'PERFORM PROGRAM (NAME) [WITH argument, ...];',
  PRINT: 'PRINT TEXT(words), <V>, (X), ...;',
  READ: 'READ <A>, <B> AND SAVE AS (X), (Y);',
  RECORD: 'RECORD TEXT(words), <V>, (X), ...;',
  RELEASE: 'RELEASE STEP 20;`, `RELEASE PROGRAM (NAME);` or `RELEASE ALL;',
  RESET: 'RESET FAIL <V>, ...;` or `RESET ALL;',
  RESUME: 'RESUME COUNTDOWN;',
  RUNS: 'RUNS 500;',
  SCRUB: 'SCRUB [TEXT(reason)];',
  SET: 'SET <V>, ... TO state [FOR time];',
  START: 'START COUNTDOWN AT T-9:00;',
  STOP: 'STOP AFTER time, action;` or `TERMINATE;',
  TERMINATE: 'TERMINATE;',
  TIME: 'TIME LIMIT 2 HRS;',
  TOLERATE: 'TOLERATE n FAULTS [WITHOUT SCRUB];',
  TURN: 'TURN ON|OFF <V>, ... [FOR time];',
  USE: 'USE (DATABANK);',
  VERIFY: 'VERIFY condition [WITHIN time] [FOR time] [ELSE action];',
  WAIT: 'WAIT time [OR UNTIL condition];` or `WAIT UNTIL condition;',
  WHEN: 'WHEN condition, action;',
  WHENEVER: 'WHENEVER condition [FOR time], action;',
};

const OPERATOR_USAGE: Readonly<Record<string, string>> = {
  FAIL: 'FAIL OPERATOR (STEP) SLOW | WRONG [AS TEXT(misreading)] | SKIPS | TO value [ONCE] [AT time];',
  MAY: 'MAY FAIL OPERATOR [(STEP), ...] [SLOW|WRONG|SKIPS [OR ...] | TO a THRU b] [EXCEPT (STEP), ...] [PROBABILITY p];',
};

/** A verb starts a statement only after one of these. Elsewhere a word such as `OPEN` is a state. */
const BEFORE_A_VERB = new Set('AND , THEN ELSE CONCURRENTLY MEANWHILE FINALLY SCRUB tag step number'.split(' '));

/** Finds the verb of the innermost statement that the mistake is in. */
function verbOf({ tokens, index }: Mistake): string | undefined {
  // In `MAY FAIL <A>, EVERY SENSOR`, the `EVERY` after the comma is no verb.
  if (index > 0 && tokens[0].kind === 'MAY') return 'MAY';
  const startsStatement = (at: number) => at === 0 || BEFORE_A_VERB.has(tokens[at - 1]?.kind ?? '');
  return tokens.slice(0, index).findLast(({ kind }, at) => Object.hasOwn(USAGE, kind) && startsStatement(at))?.kind;
}

function habit(mistake: Mistake): string | undefined {
  const { tokens, index, found, previous, expected } = mistake;
  const [mark, next] = [found?.value ?? '', tokens[index + 1]];
  const wants = (words: string) => expected.some((label) => label.includes(words));
  if (/^["']/.test(mark)) return 'A text is written `TEXT(like this)`.';
  if (found?.kind === 'pattern' && !wants('PATTERN') && verbOf(mistake) !== 'MAY')
    return 'A pattern stands only in `MAY FAIL`. Name each variable.';
  if (mark === '[') return 'Each tag has brackets of its own: `[HAZ-04] [HAZ-05]`.';
  if (/^(?:!=|<>|==|=<|=>)$/.test(mark === '!' ? mark + (next?.value ?? '') : (previous?.value ?? '') + mark)) {
    return 'The comparisons are `<`, `<=`, `=`, `.NE.`, `>=` and `>`.';
  }
  if (mark === '&' || mark === '|') return 'Join tests with `AND` and `OR`.';
  if (mark === '<' && !wants('comparison'))
    return 'A variable is one name between `<` and `>`, without blanks: `<TANK_LEVEL>`.';
  if (mark === '(' && (wants('(LOCAL)') || wants('(NAME)')) && !wants('value')) {
    return 'A name in parentheses has a letter and none of `( ) < > ; $`, and is not a number with a unit.';
  }
  if (mark === ':' && previous?.kind === 'number')
    return 'A time is written `4 MIN 58 SEC`, or `T-4:58` on the countdown.';
  if (found?.kind === 'step' || found?.kind === 'STEP')
    return 'A label stands only at the start of a statement, after a `;`.';
  if (found?.kind === 'variable' && previous?.kind === 'variable') return 'Put a comma between the variables.';
  if (mark === ',' && previous?.kind === 'variable' && verbOf(mistake) === 'FAIL')
    return 'Use one `FAIL` for each variable.';
  if (found?.kind === 'word' && index > 0 && (next?.kind === 'IS' || (wants('<VARIABLE>') && !wants('TEXT')))) {
    return `A variable stands between angle brackets: \`<${found.value.slice(0, 40)}>\`.`;
  }
  if (!found && wants('comparison')) return 'A value alone is no test. Write `<V> IS ON`, or compare it: `<V> .GT. 5`.';
  return undefined;
}

export const goalHints: Hints = {
  habit,
  usage(mistake) {
    const verb = verbOf(mistake) ?? '';
    const usage = (mistake.tokens.some(({ kind }) => kind === 'OPERATOR') && OPERATOR_USAGE[verb]) || USAGE[verb];
    return usage
      ? `The form is \`${usage}\``
      : 'A statement starts with a verb, such as `VERIFY`, `WAIT`, `APPLY` or `TURN`.';
  },
};
