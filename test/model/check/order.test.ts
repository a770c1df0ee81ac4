import fc from 'fast-check';
import { expect, it } from 'vitest';
import { check } from './support.ts';

const NUMBERS = ['N0', 'N1', 'N2', 'N3'];
const STATES = ['S0', 'S1', 'S2'];
const [number, state] = [fc.constantFrom(...NUMBERS), fc.constantFrom(...STATES)];

const statement = fc.oneof(
  fc.tuple(state, number, number).map(([test, to, from]) => `DIF [${test}] ${to} = ${from} + .A(1);`),
  fc.tuple(state, state, number).map(([test, to, from]) => `DIF [${test}] DLM(${to}, ${from}, 0, .B(2));`),
  number.map((from) => `XXA = ${from};`),
);
const segment = fc.array(statement, { maxLength: 3 }).map((statements) => `:CMOD; ${statements.join(' ')}`);
const system = fc.record({
  segments: fc.array(segment, { maxLength: 3 }),
  copies: fc.array(fc.tuple(number, state), { maxLength: 2 }),
  repeats: fc.subarray(NUMBERS),
});

const PART = [':INIT C POS /1/;', ':INIT D UP /ON/;', ':DIM .W(2);', ':DIM .V(1);'];
const PART_BODY = ':CMOD; INTGRL(POS, U + .W(1)); :BMOD; DIF [UP] V = POS .GT. .V(1);';
const ROWS = [...STATES.map((name) => `${name},D,`), 'N0,C,PSIA'];

function filesOf(systems, seed: number) {
  let draws = 0;
  const shuffled = <T>(items: T[]) =>
    fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed: seed + draws++, numRuns: 1 })[0];

  const texts = systems.map(({ segments, copies, repeats }, i) => {
    const declarations = [
      ...(i === 0 ? NUMBERS : repeats).map((name) => `:INIT C ${name} /${name[1]}/;`),
      ...copies.map((args, k) => `:SUBSYS PART AS C${k}_${i}(${args});`),
      ':DIM .A(1);',
      ':DIM .B(2);',
    ];
    return `:SYS M${i}; ${shuffled(declarations).join(' ')} ${segments.join(' ')} :SYSEND;`;
  });
  texts.push(`:SYS PART(U, V); ${shuffled(PART).join(' ')} ${PART_BODY} :SYSEND;`);

  const perFile = 1 + (seed % 3);
  const files = { 'b.csv': ['name,type,unit', ...shuffled(ROWS)].join('\n') };
  shuffled(texts).forEach((text, i) => {
    const file = `f${Math.floor(i / perFile)}.model`;
    files[file] = (files[file] ?? 'DATABANK B;') + text;
  });
  return Object.fromEntries(shuffled(Object.entries(files)));
}

function withoutPlaces({ plant, diagnostics }) {
  expect(diagnostics).toEqual([]);
  const data = { ...plant, ids: [...plant.ids] };
  return JSON.stringify(data, (key, value) => (key === 'at' || key === 'declaredAt' ? undefined : value));
}

it('the names and order of files, systems, declarations and rows change nothing but places', () => {
  const seed = fc.nat({ max: 1e6 });
  const property = fc.property(fc.array(system, { minLength: 1, maxLength: 4 }), seed, seed, (systems, one, other) => {
    expect(withoutPlaces(check(filesOf(systems, one)))).toBe(withoutPlaces(check(filesOf(systems, other))));
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});
