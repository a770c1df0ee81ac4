import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkPlant, wirePlant } from '../../harness/model/check/check.ts';
import { checkTiming } from '../../harness/model/check/timing.ts';
import { asOneSection } from '../../harness/model/check/wired.ts';
import { compilePlant } from '../../harness/model/compile.ts';
import { timebaseOf } from '../../harness/core/time.ts';
import { parseModel } from '../../harness/model/syntax/parse.ts';
import { runs } from './effort.ts';
import { anyPlant, filesOf, loopPlants } from './random/plants.ts';

const sourcesOf = (texts: readonly string[]) => ({
  models: texts.map((text, index) => ({ ...parseModel({ file: `${index}.model`, text }), text })),
  parts: [],
});

function newStore() {
  const kept = new Map<string, unknown>();
  const store = {
    recalled: 0,
    versionOf: ({ file, text }) => file + text,
    digest: JSON.stringify,
    recall(key) {
      const value = kept.get(JSON.stringify(key));
      if (value) store.recalled++;
      return structuredClone(value);
    },
    keep: (key, value) => void kept.set(JSON.stringify(key), structuredClone(value)),
  };
  return store;
}

/** All that a user can get from a plant. */
function resultOf({ plant, names, diagnostics }, refinement = 1) {
  if (!plant) return { names, diagnostics };
  const timebase = timebaseOf(plant.cycle, refinement);
  const { code, image, sites, writers, ...rest } = compilePlant(plant, { timebase });
  const hex = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength).toString('hex');
  const text = (number) => sites.texts[number];
  return {
    names,
    diagnostics,
    timing: checkTiming(plant, timebase).map(({ code, file, line }) => [code, file, line]),
    tables: [code, image, sites.starts, writers.starts, writers.rows].map(hex),
    sites: Array.from(sites.rows as Int32Array, (field, index) =>
      index % 5 === 0 ? text(field) : index % 5 === 3 && field < 0 ? text(~field) : field,
    ).join(),
    rest,
  };
}

function wholeResult(texts: readonly string[], refinement?: number) {
  const { plant, ...found } = checkPlant('RANDOM', sourcesOf(texts));
  return resultOf({ ...found, plant: plant && asOneSection(plant) }, refinement);
}

const EDITS: [RegExp, string][] = [
  [/;/g, ';\n'],
  [/(?<![\w.])\d(?![\w.])/g, '3'],
  [/(?<![\w.])0(?![\w.])/g, '-0'],
  [/0\.25/g, '0.50'],
  [/(?<=:SUBSYS [^;]*, )\d(?=[,.])/g, '7'],
  [/(?<=:SUBSYS [^;]*\()[AB]\d/g, 'D0'],
  [/\b[AB][0-3]\b/g, 'A0'],
  [/\b[AB][0-3]\b/g, 'B1'],
  [/\b[DE][0-3]\b/g, 'D1'],
  [/:INIT C (\w+) \/\d/g, ':INIT D $1 /0'],
  [/:INIT [^;]*;/g, ''],
  [/:INIT/g, ':INIT C A00 /1/; :INIT'],
  [/:INIT C (\w+)/g, ':INIT D $1 /0/; $&'],
  [/:SYS \w+;/g, '$& :DIM .AAA(3);'],
  [/:SYS \w+;/g, ':SYS BETA;'],
  [/(?<=:INIT C \w+ \/[^/]*\/);/g, ' BAR;'],
  [/:SYSEND/g, ':BMOD; A1 = 1; :SYSEND'],
  [/:SYSEND/g, ':CMOD(2); INTGRL(A0, -A8 - A1); :SYSEND'],
  [/:SUBSYS [^;]*;/g, ''],
  [/ = /g, ' = = '],
];

/** One of the places where the pattern fits, in whichever file, is changed. */
function edited(texts: readonly string[], [pattern, replacement]: [RegExp, string], which: number): string[] {
  const whole = texts.join('\0');
  const chosen = which % [...whole.matchAll(pattern)].length;
  let count = 0;
  const replace = (old: string, name: string) =>
    count++ === chosen ? replacement.replace('$1', name).replace('$&', old) : old;
  return whole.replace(pattern, replace).split('\0');
}

describe('a plant that is checked and compiled in sections', { timeout: 0 }, () => {
  test('is the same to the byte as a whole one, after any edits and whatever the store holds', () => {
    let recalled = 0;
    const plants = fc.noBias(fc.oneof(anyPlant, loopPlants));
    const property = fc.property(plants, fc.constantFrom(1, 1, 12), fc.noBias(fc.nat(999)), (random, size, which) => {
      const store = newStore();
      const compare = (texts: readonly string[], refinement?: number) =>
        expect(resultOf(wirePlant('RANDOM', sourcesOf(texts), { store, size }), refinement), texts.join('\n')).toEqual(
          wholeResult(texts, refinement),
        );
      const texts = filesOf(random);
      compare(texts);
      EDITS.forEach((edit, index) => compare(edited(texts, edit, which + index), (which + index) % 5 === 0 ? 2 : 1));
      recalled += store.recalled;
    });
    fc.assert(property, runs(10));
    expect(recalled).toBeGreaterThan(100);
  });

  test('is refused after an edit of a unit alone, though the section that copies it comes from the store', () => {
    const store = newStore();
    const codesWith = (unit: string) => {
      const declared = `DATABANK RANDOM; :SYS A; :INIT C P /0/ ${unit}; :INIT C PT /0/ PSI; :SYSEND;`;
      const sources = sourcesOf([declared, 'DATABANK RANDOM; :SYS B; :BMOD; PT = P; :SYSEND;']);
      return wirePlant('RANDOM', sources, { store, size: 1 }).diagnostics.map(({ code }) => code);
    };
    expect(['PSI', 'BAR', 'PSIA'].map(codesWith)).toEqual([[], ['model-units'], []]);
    expect(store.recalled).toBeGreaterThanOrEqual(4);
  });
});
