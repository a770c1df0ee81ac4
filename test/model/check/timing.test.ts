import { describe, expect, it } from 'vitest';
import { asOneSection } from '../../../harness/model/check/wired.ts';
import { checkTiming, periodInCycles } from '../../../harness/model/check/timing.ts';
import { timebaseOf } from '../../../harness/core/time.ts';
import { briefly, plantOf } from './support.ts';

describe('T in cycles', () => {
  it.each([
    [undefined, 0.05, 1, 2],
    [undefined, 0.5, 1, 1],
    [0.15, 0.05, 1, 3],
    [0.16, 0.05, 1, 4],
    [undefined, 0.05, 2, 2],
    [undefined, 0.5, 2, 1],
    [1, 0.05, 4, 20],
    [0.1, 0.05, 6, 2],
    [0.05, 0.05, 3, 1],
  ])('%s at a cycle of %s, refined %i times, is %i', (period, cycle, refinement, cycles) => {
    const statements = [{ kind: 'integrate' }];
    expect(periodInCycles({ kind: 'CMOD', period, statements }, timebaseOf(cycle, refinement))).toBe(cycles);
  });

  it('is not refined in a segment that integrates nothing', () => {
    expect(periodInCycles({ kind: 'CMOD', period: 1, statements: [{ kind: 'update' }] }, timebaseOf(0.05, 4))).toBe(80);
  });
});

describe('with the cycle of a run', () => {
  const arrays = Array.from({ length: 31 }, (_, i) => `:DIM .A${i}(1024, 1024);`).join(' ');
  it.each([
    ['a T of one cycle is fine', ':CMOD (0.05);', 0.05, 1, ''],
    ['also when both are refined', ':CMOD (0.05);', 0.05, 3, ''],
    ['a shorter T is an error', ':CMOD (0.05);', 0.1, 1, '1 shorter-than-cycle'],
    ['but a refined T stops at one cycle', ':CMOD (0.04); INTGRL(X, 1);', 0.05, 2, ''],
    ['the default T fits any cycle', ':CMOD;', 1, 1, ''],
    ['a shorter PROP delay is an error', ':BMOD; PROP(X, 1, Y, 1, Z, 0.04);', 0.05, 1, '1 shorter-than-cycle'],
    ['a delay is not refined', ':BMOD; PROP(X, 1, Y, 0.025);', 0.05, 2, ''],
    ['a shorter relay is rounded', ':DMOD; A(0, 0.01) = B;', 0.05, 1, '1 time-rounded'],
    ['rounding by a tenth is fine', ':DMOD; A(0.5, 0) = B;', 0.055, 1, ''],
    ['rounding a T by more gets a warning', ':CMOD (0.12);', 0.05, 1, '1 time-rounded'],
    ['and so does rounding a PROP delay', ':BMOD; PROP(X, 1, Y, 0.07);', 0.05, 1, '1 time-rounded'],
    [
      'once for all copies',
      ':SUBSYS T AS C1; :SUBSYS T AS C2; --- :SYS T(); :CMOD (0.12); :SYSEND;',
      0.05,
      1,
      '1 time-rounded',
    ],
    ['a PROP delay may be 100,000 cycles', ':BMOD; PROP(X, 1, Y, 5000);', 0.05, 1, ''],
    ['and no more', ':BMOD; PROP(X, 1, Y, 5000.05);', 0.05, 1, '1 prop-delay-limit'],
    ['delay lines count as state', `${arrays} :BMOD;${'\nPROP(X, 1, Y, 5000);'.repeat(12)}`, 0.05, 1, '12 state-limit'],
  ])('%s', (_, model, cycle, refinement, expected) => {
    expect(briefly(checkTiming(asOneSection(plantOf(model)), timebaseOf(cycle, refinement)))).toBe(expected);
  });
});
