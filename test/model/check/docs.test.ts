import { readFileSync } from 'node:fs';
import { asOneSection } from '../../../harness/model/check/wired.ts';
import { expect, it } from 'vitest';
import { checkPlant, listPlants } from '../../../harness/model/check/check.ts';
import { FUNCTIONS } from '../../../harness/model/check/functions.ts';
import { ROUTINES } from '../../../harness/model/check/routines.ts';
import { checkTiming } from '../../../harness/model/check/timing.ts';
import { timebaseOf } from '../../../harness/core/time.ts';
import { sourcesOf } from './support.ts';

const page = readFileSync(new URL('../../../docs/models.md', import.meta.url), 'utf8');
const blocks = [...page.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));
const examples = blocks.flatMap(({ language, text }, i) => {
  const said = blocks[i + 1]?.language === 'diagnostic' ? blocks[i + 1].text : '';
  return language === 'model' ? [{ system: /:SYS (\w+)/.exec(text)[1], text, said }] : [];
});

it('the reference has no example that goes unchecked', () => {
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.length + examples.filter(({ said }) => said).length).toBe(blocks.length);
});

it.each(examples)('the example $system has just the diagnostics that the reference shows', ({ text, said }) => {
  const sources = sourcesOf({ 'example.model': text });
  const { plant, diagnostics } = checkPlant(listPlants(sources.models)[0], sources);
  const all = [...diagnostics, ...(plant ? checkTiming(asOneSection(plant), timebaseOf(plant.cycle)) : [])];
  expect(all.map(({ message, hint }) => `${message}\n${hint}\n`).join('')).toBe(said);
});

it('the reference has every function and routine', () => {
  const names = [...FUNCTIONS.keys(), ...ROUTINES.keys()];
  expect(names.filter((name) => !new RegExp(`\`(CALL )?${name}\\(`).test(page))).toEqual([]);
});
