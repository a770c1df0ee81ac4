import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conversionBetween, convert, scalingBetween } from '../../../harness/core/units/convert.ts';
import { QUANTITIES, spellingsOf } from '../../../harness/core/units/table.ts';
import { quantityOf, unitOf } from '../../../harness/core/units/unit.ts';

const converted = (value, from, to) => convert(value, conversionBetween(unitOf(from), unitOf(to)));

describe('conversion', () => {
  test.each([
    [120, 'MSEC', 0.12, 'SEC'],
    [2, 'hours', 7200, 's'],
    [1, 'DAY', 1440, 'minutes'],
    [1500, 'mV', 1.5, 'Volts'],
    [20, 'mA', 0.02, 'AMPS'],
    [250, 'µA', 0.25, 'mA'],
    [100, 'DEGC', 212, 'DEGF'],
    [32, '°F', 0, '°C'],
    [-40, 'deg C', -40, 'degrees F'],
    [671.67, 'DEGR', 212, 'F'],
    [0, '℃', 273.15, 'K'],
    [20, 'psig', 34.696, 'psia'],
    [14.696, 'PSIA', 0, 'PSIG'],
    [20, 'PSIG', 20, 'PSI'],
    [20, 'PSI', 20, 'PSIA'],
    [1, 'bar', 100, 'kPa'],
    [3, 'FEET', 36, 'inches'],
    [1, 'NMI', 1.852, 'km'],
    [1, 'GAL', 231, 'IN3'],
    [1, 'm³', 1000, 'litres'],
    [1, 'KT', 1, 'NMI/HR'],
    [60, 'MPH', 88, 'FT/SEC'],
    [60, 'gpm', 1, 'GAL/SEC'],
    [1, 'gallons per minute', 1, 'GPM'],
    [1, 'LB/SEC', 3600, 'LBM/HR'],
    [1, 'FT/SEC2', 0.3048, 'M/S/S'],
    [1, 'N/M^2', 1, 'PA'],
    [1, 'LBF/IN**2', 1, 'PSI'],
    [1, 'V*A', 1, 'W'],
    [1, 'kW', 1000, 'J/S'],
    [1, 'DEGC/MIN', 0.03, 'DEGF/SEC'],
    [3600, 'RPM', 60, 'Hz'],
    [1, 'RPM', 6, '°/s'],
    [4, '%', 40000, 'ppm'],
    [60, 'PCT/MIN', 1, '%/S'],
    [60, 'COUNTS/MIN', 1, 'counts/sec'],
    [5, 'mg/kg', 5, 'PPM'],
    [5, '1/SEC', 5, 'HZ'],
    [2, 'RAD*M/SEC', 2, 'M/SEC'],
  ])('%d %s is exactly %d %s', (value, from, expected, to) => {
    expect(converted(value, from, to)).toBe(expected);
  });

  // The factors of NIST Special Publication 811, to its seven digits.
  test.each([
    ['PSI', 6.894757, 'KPA'],
    ['ATM', 101.325, 'KPA'],
    ['TORR', 133.3224, 'PA'],
    ['GAL', 3.785412, 'L'],
    ['LB', 0.4535924, 'KG'],
    ['SLUG', 14.5939, 'KG'],
    ['LBF', 4.448222, 'N'],
    ['HP', 745.6999, 'W'],
    ['BTU', 1055.056, 'J'],
    ['KT', 0.5144444, 'M/S'],
    ['DEG', 0.01745329, 'RAD'],
    ['RPM', 0.1047198, 'RAD/SEC'],
  ])('1 %s is %d %s', (from, expected, to) => {
    expect(converted(1, from, to) / expected).toBeCloseTo(1, 6);
  });

  test.each([
    ['GAL', 'PSIA'],
    ['LB', 'LBF'],
    ['GAL', 'GPM'],
    ['PCT', 'DEG'],
    ['DEG', 'DEGF'],
    ['COUNTS', 'COUNT'],
    ['MW', 'W'],
    ['1/MIN', 'RPM'],
    ['RAD', 'PCT'],
    ['mpa', 'PA'],
    ['mj', 'J'],
    ['Mv', 'V'],
    ['constructor', '__proto__'],
  ])('%s does not convert to %s', (from, to) => {
    expect(conversionBetween(unitOf(from), unitOf(to))).toBeUndefined();
  });

  test('a difference only scales', () => {
    expect(convert(10, scalingBetween(unitOf('DEGC'), unitOf('DEGF')))).toBe(18);
    expect(convert(5, scalingBetween(unitOf('PSIG'), unitOf('PSIA')))).toBe(5);
  });

  test('any two units of a quantity convert there and back', () => {
    for (const { units } of QUANTITIES) {
      const names = units.map((row) => spellingsOf(row)[0]);
      for (const from of names) {
        for (const to of names) expect(converted(converted(12.5, from, to), to, from)).toBeCloseTo(12.5, 8);
      }
    }
  });
});

describe('spellings', () => {
  test('each means its own row, and no other', () => {
    for (const { name, units } of QUANTITIES) {
      for (const row of units) {
        for (const spelling of spellingsOf(row)) {
          const unit = unitOf(spelling);
          expect([spelling, quantityOf(unit), unit.scale, unit.zero]).toEqual([spelling, name, row[1], row[2]]);
        }
      }
    }
  });

  test.each([
    ['mJ', 1e-3, 'J'],
    ['MJ', 1e6, 'J'],
    ['mN', 1e-3, 'N'],
    ['mPa', 1e-3, 'PA'],
    ['mPA', 1e-3, 'PA'],
    ['MPa', 1e6, 'PA'],
    ['Mpa', 1e6, 'PA'],
    ['mHz', 1e-3, 'HZ'],
    ['MHz', 1e6, 'HZ'],
    ['Mg', 1e6, 'G'],
    ['mg', 1e-3, 'G'],
    ['MG', 1e-3, 'G'],
    ['mV', 1e-3, 'V'],
    ['MV', 1e-3, 'V'],
    ['mW', 1e-3, 'W'],
    ['mWh', 1e-3, 'WH'],
    ['MWh', 1e6, 'WH'],
    ['Mm', 1e6, 'M'],
    ['Ms', 1e6, 'S'],
    ['Msec', 1e-3, 'S'],
    ['mΩ', 1e-3, 'OHM'],
    ['M\u2126', 1e6, 'OHM'],
    ['MOhm', 1e6, 'OHM'],
    ['pA', 1e-12, 'A'],
    ['µs', 1e-6, 'S'],
    ['mPa·s', 1e-3, 'PA*S'],
    ['Mg/m³', 1e3, 'KG/M3'],
    ['J / mN', 1e3, 'M'],
    ['mJ per sec', 1e-3, 'W'],
  ])('%s is %d %s, and so is the name that it is shown by', (typed, size, base) => {
    expect(converted(1, typed, base)).toBe(size);
    expect(converted(1, unitOf(typed).name, base)).toBe(size);
  });

  test('small letters alone choose no prefix: they mean what the capitals do, or nothing', () => {
    for (const spelling of QUANTITIES.flatMap(({ units }) => units.flatMap(spellingsOf))) {
      const small = unitOf(spelling.toLowerCase());
      if (small.known) expect([spelling, small.scale]).toEqual([spelling, unitOf(spelling.toUpperCase()).scale]);
      else expect(spelling).toMatch(/^m(J|N|PA|HZ|W|WH|OHMS?)$/i);
    }
  });

  test('a unit keeps its name as written, in capitals', () => {
    expect(unitOf(' Volts ').name).toBe('VOLTS');
  });

  test('any text is a unit that matches itself', () => {
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.stringMatching(/^[MS12/*^° ]{0,8}$/));
    const matchesItself = fc.property(text, (unit) => converted(3, unit, unit) === 3);
    fc.assert(matchesItself, { seed: 1, numRuns: 500 });
  });
});
