import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { complete } from '../../harness/apps/lsp/completion.ts';
import { describe } from '../../harness/apps/lsp/hover.ts';
import { namesOf } from '../../harness/apps/lsp/names.ts';
import { outlineOf } from '../../harness/apps/lsp/outline.ts';
import { Project } from '../../harness/project/project.ts';
import { FILES, positionOf } from './project.ts';

const project = Project.fromFiles(FILES);
const [TANK, GATE, FILL, RUN] = [
  'models/tank.model',
  'models/gate.model',
  'procedures/fill.test.goal',
  'procedures/run.goal',
];

const ASKS = `CONFIRM (FULL) TEXT(Full?) THAT <LEVEL> > 1 WITHIN 9 SEC;
ENTER (SPELL) TEXT(How long?) FROM <ELAPSED> WITHIN 9 SEC;`;

/** Types a line before the last of a file, with the cursor at `|`. */
function itemsAt(file, marked, base = project) {
  const text = FILES[file].replace(/^(?=END|:SYSEND)/m, () => `${marked}\n`);
  const position = positionOf(text.replace('|', ''), text);
  return complete(base.with({ [file]: text.replace('|', '') }), file, position)?.items ?? [];
}

test.each([
  [FILL, 'turn on <|', ['PUMP', 'VENT', 'INLET:TRAVEL', 'CDT'], ['SPELL']],
  [FILL, 'PERFORM PROGRAM (|', ['RUN FOR'], ['FILL', 'SPELL']],
  [FILL, 'WAIT (s|', ['SPELL'], ['RUN FOR']],
  [RUN, 'WAIT (|)', ['SPELL'], ['PUMP']],
  [FILL, '[|', ['FIL-01'], []],
  [FILL, 'USE (|', ['TANK'], []],
  [FILL, 'verify <vent> is not c|', ['OPEN', 'CLOSED', 'ON'], []],
  [FILL, 'SET <VENT> $ now; $ TO |', ['OPEN', 'CLOSED'], []],
  [FILL, 'VERIFY <LEVEL> IS |', ['BETWEEN'], ['OPEN', 'ON']],
  [FILL, 'PRINT TEXT(5 $; (a)); ver|', ['VERIFY', 'WAIT'], ['BETWEEN']],
  [FILL, 'START |', ['COUNTDOWN'], ['VERIFY']],
  [FILL, '$ <| $', [], ['PUMP']],
  [FILL, 'PRINT TEXT(a <|);', [], ['PUMP']],
  [FILL, 'MAY FAIL |', ['EVERYTHING', 'EVERY'], ['VERIFY']],
  [FILL, 'MAY FAIL EVERY |', ['SENSOR', 'COMMAND', 'PHYSICAL'], ['EXCEPT']],
  [FILL, 'MAY FAIL <DRAIN:*> |', ['EXCEPT', 'AS', 'PROBABILITY'], ['SENSOR']],
  [FILL, 'MAY FAIL EVERYTHING EXCEPT TEXT(will n|', ['will not seat', 'dropout'], ['SPELL']],
  [FILL, `${ASKS} FAIL OPERATOR (|`, ['FULL', 'SPELL'], ['RUN FOR']],
  [FILL, `${ASKS} FAIL OPERATOR (SPELL) WRONG AS TEXT(t|`, ['two digits swapped'], ['dropout']],
  [FILL, 'FAIL OPERATOR (FULL) |', ['SLOW', 'WRONG', 'SKIPS', 'TO'], ['VERIFY']],
  [GATE, ':FAIL |', ['CMD', 'TRAVEL'], ['LFS']],
  [GATE, ':FAIL TRAVEL "a; b" |', ['TO', 'FOR', 'RATE'], ['CMD']],
  [GATE, ':FAIL TRAVEL "jammed" TO |', ['ANY', 'CMD'], ['TRAVEL']],
  [GATE, ':FAIL TRAVEL "ja|', [], ['TO', 'CMD']],
  [TANK, ':SUBSYS |', ['GATE', 'VALVE'], ['TANK', 'LEVEL']],
  [TANK, 'LEVEL = in|', ['INLET:TRAVEL', 'XXRATE', 'LFS', 'VENT'], ['CMD', 'TRAVEL']],
  [GATE, 'TRAVEL = |', ['CMD', 'TRAVEL', 'LEVEL'], ['XXRATE']],
  [TANK, 'CALL |', ['INTGRL', 'DLM'], ['LFS']],
  [TANK, ':|', [':CMOD', ':SYSEND'], ['PUMP']],
  [TANK, ':INIT D VENT /|', ['OPEN', 'CLOSED'], ['PUMP']],
  [TANK, 'PUMP = LEVEL .|', ['.GT.'], []],
])('in %s after %j', (file, marked, present, absent) => {
  const labels = itemsAt(file, marked).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(present));
  expect(labels.filter((label) => absent.includes(label))).toEqual([]);
});

test.each([
  ['PRINT <le|', 'LEVEL', 'PRINT <LEVEL>'],
  ['PRINT <inlet:t|x>;', 'INLET:TRAVEL', 'PRINT <INLET:TRAVEL>;'],
  ['PERFORM PROGRAM (run f|) WITH', 'RUN FOR', 'PERFORM PROGRAM (RUN FOR) WITH'],
  ['[|] SCRUB;', 'FIL-01', '[FIL-01] SCRUB;'],
])('accepting at %j closes the name once', (marked, label, result) => {
  const { range, newText } = itemsAt(FILL, marked).find((item) => item.label === label).textEdit;
  const line = marked.replace('|', '');
  expect(line.slice(0, range.start.character) + newText + line.slice(range.end.character)).toBe(result);
});

test('the hover of a pattern names what it matches', () => {
  const text = 'MAY FAIL <*LET:TRAVEL>;';
  const edited = project.with({ [FILL]: text });
  expect(describe(edited, namesOf(edited).at(FILL, positionOf(text, '<*L|ET'))).contents.value).toContain(
    'Matches 2 variables: INLET:TRAVEL, OUTLET:TRAVEL',
  );
});

test('a slip leads to its step in another file', () => {
  const text = 'FAIL OPERATOR (FULL) SLOW;';
  const names = namesOf(project.with({ [FILL]: text, [RUN]: ASKS }));
  const slip = names.at(FILL, positionOf(text, '(FU|LL)'));
  expect(names.referencesTo(slip).map(({ at }) => at.file)).toEqual([FILL, RUN]);
});

test('of a large plant, what fits is offered', () => {
  const rows = Array.from({ length: 1500 }, (_, index) => `A${index};C\n`).join('');
  const large = project.with({ 'models/tank.csv': `${FILES['models/tank.csv']}${rows}` });
  expect(
    itemsAt(FILL, 'PRINT <ve|', large)
      .map(({ label }) => label)
      .slice(0, 2),
  ).toEqual(['VENT', 'INLET:TRAVEL']);
});

test('half-typed text breaks no answer, and symbols keep the ranges that editors insist on', () => {
  const samples = ['goal', 'model'].map((kind) => [
    `all.${kind}`,
    readFileSync(new URL(`../syntax/samples/all.${kind}`, import.meta.url), 'utf8'),
  ]);
  const order = (a, b) => a.line - b.line || a.character - b.character;
  const checkRanges = ({ name, range, selectionRange, children }) => {
    expect(name).not.toBe('');
    expect(
      Math.max(order(range.start, selectionRange.start), order(selectionRange.end, range.end)),
    ).toBeLessThanOrEqual(0);
    children.forEach(checkRanges);
  };
  const files = fc.constantFrom(...Object.entries(FILES), ...samples);
  const typed = fc.constantFrom('', '', '<', '(', '[', '$', ':', '.', ';', '\n', 'TEXT(', '🚀', '('.repeat(150));
  const property = fc.property(files, fc.nat(), fc.nat(200), typed, ([file, whole], place, cut, insert) => {
    const before = (whole.slice(0, place % whole.length) + insert).replaceAll('\r', '');
    const edited = project.with({ [file]: before + whole.slice((place % whole.length) + cut) });
    complete(edited, file, positionOf(before, `${before}|`));
    for (const mention of namesOf(edited).in(file)) describe(edited, mention);
    outlineOf(edited, file).forEach(checkRanges);
  });
  fc.assert(property, { seed: 8, numRuns: 250 });
}, 60_000);
