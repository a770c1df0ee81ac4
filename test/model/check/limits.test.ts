import { describe, expect, it } from 'vitest';
import { checkPlant } from '../../../harness/model/check/check.ts';
import { check, diagnoses, filesOf, plantOf, sourcesOf } from './support.ts';

const times = (count: number, text: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => text(i)).join(' ');

/** Copies nested `depth` deep, with `width` in each. */
function nested(depth: number, width: number, innermost = '') {
  const copies = (level: number) => times(width, (i) => `:SUBSYS T${level} AS C${i};`);
  const templates = times(depth, (i) => `:SYS T${i}(); ${i + 1 < depth ? copies(i + 1) : innermost} :SYSEND;`);
  return `${copies(0)} ---\n${templates}`;
}

describe('limits', () => {
  diagnoses([
    ['copies nest 32 deep', nested(32, 1), ''],
    ['and no deeper', nested(33, 1), '2 copy-nesting-limit', '32'],
    ['however long the chain', nested(5000, 1), '2 copy-nesting-limit'],
    ['copies that multiply are refused before they are made', nested(30, 10), '1 copy-size-limit', '2,000,000'],
    ['the state holds 31 of the largest arrays', times(31, (i) => `:DIM .A${i}(1024, 1024);`), ''],
    ['and not 32, with the variables', times(32, (i) => `:DIM .A${i}(1024, 1024);`), '1 state-limit', '256 MB'],
    ['nor as many in copies', nested(2, 6, ':DIM .A(1024, 1024);'), '2 state-limit'],
  ]);
});

describe('the stack does not limit', () => {
  const COUNT = 12_000;

  it('a chain of segments', () => {
    const chain = times(COUNT, (i) => `V${i + 1} = V${i};`);
    const { segments } = plantOf(`${times(COUNT + 1, (i) => `:INIT D V${i} /0/;`)} :DMOD; ${chain}`);
    expect(segments.at(-1).level).toBe(COUNT - 1);
  });

  it('a chain of locals that are read before they are assigned', () => {
    const { segments } = plantOf(`:BMOD; ${times(COUNT, (i) => `XX${i} = XX${i + 1};`)} XX${COUNT} = A;`);
    expect(segments[0].locals[0].type).toBe('D');
  });

  it.each([
    ['X = Y + Y', []],
    ['XXA = 1 + 1', []],
    ['A = B + B', []],
    ['A = X + X', ['mixed-types']],
    ['A(1 + 1, 0) = B', []],
    ['INTGRL(X, Y + Y, DELTA=1)', []],
  ])('a chain of operators, in %s', (text, codes) => {
    const sources = sourcesOf(filesOf(`:CMOD; ${text};`));
    const [statement] = sources.models[0].systems[0].segments[0].statements;
    const sum = statement.args?.[1] ?? statement.onDelay ?? statement.value;
    for (let i = 0; i < COUNT; i++) sum.left = { ...sum };
    expect(checkPlant('B', sources).diagnostics.map(({ code }) => code)).toEqual(codes);
  });
});

it('stops searching for nearest names, but not reporting, when a large plant has thousands of errors', () => {
  const declarations = times(4000, (i) => `:INIT D NAME${i} /0/;`);
  const { diagnostics } = check(`${declarations} :DMOD; ${times(4000, (i) => `NAME${i} = NAMEX${i};`)}`);
  expect(diagnostics).toHaveLength(4000);
  expect(diagnostics[0].hint).toBe('Did you mean NAME0?');
  expect(diagnostics.at(-1).hint).toContain('Declare it');
});
