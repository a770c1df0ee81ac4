import type { CheckedPlant, ModelStatement, Segment } from '../../checker/plant/plant.ts';
import { at } from '../../core/at.ts';
import { SITE, type Sites, WRITER, type Writers } from './compiled.ts';
import type { Layout } from './layout.ts';
import type { Inventory } from './plan/inventory.ts';
import type { Unit } from './plan/units.ts';

export function tabulateWriters({ writers, plant }: Inventory, { frames }: Layout): Writers {
  const starts = new Int32Array(plant.variables.length + 1);
  for (const { variable } of writers) starts[variable] = at(starts, variable) + 1;
  for (let variable = 1; variable < starts.length; variable++)
    starts[variable] = at(starts, variable) + at(starts, variable - 1);

  const rows = new Int32Array(writers.length * WRITER.size);
  for (const { variable, unit, bits, period, clock, rate, lastValue, tap, loop, keepsState } of writers) {
    const row = (starts[variable] = at(starts, variable) - 1) * WRITER.size;
    const inFrame = (offset: number) => (offset < 0 ? 0 : at(frames, unit) + offset);
    rows[row + WRITER.unit] = unit;
    rows[row + WRITER.bits] = bits;
    rows[row + WRITER.period] = period;
    rows[row + WRITER.clock] = inFrame(clock);
    rows[row + WRITER.rate] = inFrame(rate);
    rows[row + WRITER.lastValue] = inFrame(lastValue);
    rows[row + WRITER.tap] = tap;
    rows[row + WRITER.loop] = loop;
    rows[row + WRITER.keepsState] = Number(keepsState);
  }
  return { starts, rows };
}

/** The variable that a statement assigns, or else a name for what it assigns. */
function targetOf(statement: ModelStatement, segment: Segment, plant: CheckedPlant): number | string {
  if (statement.kind === 'if') return targetOf(statement.then, segment, plant);
  const target =
    statement.kind === 'propagate' ? statement.taps[0]?.target : 'target' in statement ? statement.target : undefined;
  if (!target) return '';
  if (target.kind === 'variable') return target.variable;
  return target.kind === 'local' ? at(segment.locals, target.local).name : at(plant.arrays, target.array).name;
}

export function tabulateSites(units: readonly Unit[], plant: CheckedPlant): Sites {
  const texts = new Map<string, number>();
  const numberOf = (text: string) => texts.get(text) ?? texts.set(text, texts.size).size - 1;
  const starts = new Int32Array(units.length);
  const rows = new Int32Array(
    plant.segments.reduce((count, { statements }) => count + statements.length, 0) * SITE.size,
  );
  let [row, file, fileNumber] = [0, '', -1];
  units.forEach(({ members }, unit) => {
    starts[unit] = row / SITE.size;
    for (const { segment } of members)
      for (const statement of segment.statements) {
        const target = targetOf(statement, segment, plant);
        if (statement.at.file !== file) fileNumber = numberOf((file = statement.at.file));
        rows[row + SITE.file] = fileNumber;
        rows[row + SITE.line] = statement.at.line;
        rows[row + SITE.column] = statement.at.column;
        rows[row + SITE.target] = typeof target === 'number' ? target : ~numberOf(target);
        rows[row + SITE.loop] = segment.loop ?? -1;
        row += SITE.size;
      }
  });
  return { starts, rows, texts: [...texts.keys()] };
}
