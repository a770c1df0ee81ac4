import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasErrors } from '../../harness/core/diagnostic.ts';
import { goalGrammar, line as goalLine } from '../../harness/goal/syntax/grammar.ts';
import { Rule } from '../../harness/core/syntax/grammar/rules.ts';
import { line as modelLine, modelGrammar } from '../../harness/model/syntax/grammar.ts';
import { bare, clean, databank, goal, model, sample } from './support.ts';

/** Set FUZZ to a number for that many times more runs, from another seed. */
const effort = Number(process.env.FUZZ ?? 1);
const runs = (count) => ({ seed: effort, numRuns: count * effort });
const timeout = 30_000 * effort;

const CLASSES = 'word number symbol path array variable name text tag step countdown pattern quoted stray'.split(' ');

/** The kinds of a statement, derived from the grammar's own rules by a list of choices. */
function derive(start, literals, choices) {
  const kinds = [...CLASSES, ...literals.keys()];
  const sizes = smallestSizes(start);
  const choose = (options) => options[(choices.pop() ?? 0) % options.length];
  const expand = (part, depth) => {
    if (typeof part === 'string') return [part];
    if (!(part instanceof Rule)) return [choose(kinds.filter(part.accepts))];
    const smallest = part.alternatives.filter((alternative) => sizeOf(alternative, sizes) === sizes.get(part));
    const grows = choices.length > 0 && (depth < 6 || choose([true, false, false]));
    return choose(grows ? part.alternatives : smallest).parts.flatMap((inner) => expand(inner, depth + 1));
  };
  return expand(start, 0);
}

const sizeOf = ({ parts }, sizes) =>
  parts.reduce((sum, part) => sum + (part instanceof Rule ? (sizes.get(part) ?? Infinity) : 1), 0);
const knownSizes = new Map();

function smallestSizes(start) {
  if (knownSizes.has(start)) return knownSizes.get(start);
  const rules = new Set([start]);
  for (const { alternatives } of rules) {
    for (const part of alternatives.flatMap(({ parts }) => parts)) if (part instanceof Rule) rules.add(part);
  }
  const sizes = new Map();
  for (let pass = 0; pass < 30; pass++) {
    for (const rule of rules) sizes.set(rule, Math.min(...rule.alternatives.map((one) => sizeOf(one, sizes))));
  }
  return knownSizes.set(start, sizes).get(start);
}

test.each([
  ['model', modelLine, modelGrammar.earley],
  ['procedure', goalLine, goalGrammar.earley],
])(
  'every statement of a %s has exactly one parse',
  (_, start, earley) => {
    const choices = fc.noBias(fc.array(fc.nat(9999), { minLength: 20, maxLength: 400, size: 'max' }));
    const property = fc.property(choices, (list) => {
      const kinds = derive(start, earley.literals, [...list]);
      expect(earley.recognize(kinds.map((kind) => ({ kind }))), kinds.join(' ')).toHaveLength(1);
    });
    fc.assert(property, runs(1000));
  },
  timeout,
);

/** Cuts, copies and replaces pieces of a text. */
function mutationsOf(text) {
  const pieces = text.match(/\w+|[^]/g);
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom(
      '',
      '',
      ';',
      '$',
      '(',
      ')',
      '"',
      '\r',
      '\n',
      '\u2013',
      '\ud800',
      '1E999',
      '__proto__',
      'constructor',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.nat(text.length).map((at) => text.slice(at, at + 60)),
  );
  const edit = fc.tuple(fc.nat(pieces.length), fc.constantFrom(0, 1, 1, 2, 30), piece);
  return fc.array(fc.noBias(edit), { minLength: 1, maxLength: 4 }).map((edits) => {
    return edits.reduce((all, [at, count, put]) => all.toSpliced(at, count, put), pieces).join('');
  });
}

describe.each([
  ['all.goal', goal],
  ['all.model', model],
  ['all.csv', databank],
])('%s', (name, parse) => {
  const text = sample(name);

  test(
    'mutated, gives plain data that is broken exactly if it has an error, at a place in the text',
    () => {
      const anyText = fc.oneof({ arbitrary: mutationsOf(text), weight: 9 }, fc.string({ unit: 'binary' }));
      const property = fc.property(anyText, (mutated) => {
        const tree = parse(mutated);
        expect(JSON.parse(JSON.stringify(tree))).toStrictEqual(tree);
        expect(tree.broken ?? tree.programs.some(({ broken }) => broken)).toBe(hasErrors(tree.diagnostics));
        const lines = mutated.split(/\r\n?|\n/);
        for (const { line, column, message, hint } of tree.diagnostics) {
          expect(column).toBeLessThanOrEqual(lines[line - 1].length + 1);
          expect(`${message} ${hint}`).not.toMatch(/undefined|\[object|function |\p{Cc}/u);
        }
      });
      fc.assert(property, runs(200));
    },
    timeout,
  );

  test.each([
    ['CRLF', (t) => t.replaceAll('\n', '\r\n')],
    ['CR', (t) => t.replaceAll('\n', '\r')],
    ['non-breaking spaces', (t) => t.replaceAll(' ', '\u00a0')],
    ['minus signs', (t) => t.replaceAll('-', '\u2212')],
    ['a byte order mark', (t) => `\ufeff${t}`],
  ])('reads the same with %s', (_, change) => {
    expect(bare({ ...parse(change(text)), text })).toEqual(bare({ ...clean(parse(text)), text }));
  });
});
