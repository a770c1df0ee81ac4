// Reads the cells of a recording's column as values of its variable.
import type { Variable } from '../../model/check/variable.ts';
import { badRecording, uncheckedUnit } from '../../core/diagnostics/compare.ts';
import { prefixInDoubt } from '../../core/diagnostics/procedures.ts';
import { ambiguousNumber } from '../../core/diagnostics/syntax.ts';
import { conversionBetween, convert, type Conversion } from '../../core/units/convert.ts';
import { doubtAboutPrefix } from '../../core/units/prefixes.ts';
import { unitOf } from '../../core/units/unit.ts';
import type { Heading, Recording } from '../../formats/recording/recording.ts';
import { statedUnit } from '../../formats/recording/stated-unit.ts';
import { isUnit, unitAsRecorded } from '../../formats/recording/unit-words.ts';
import { OFF, ON } from '../../formats/table/databank.ts';
import { withoutUnit } from '../../formats/table/numbers.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';

const GAP = /^(?:[-\u2013\u2014]*|#?N\/?A|-?NAN|NULL|NONE|UNDEFINED|NO DATA|BAD(?: INPUT)?)$/i;
const SAME = { factor: 1, shift: 0 };

/**
 * Gives one column in its variable's unit, with NaN for a gap. `given` is its unit by the command line. It reports the
 * first cell that cannot be read.
 */
export function readValues(
  recording: Recording,
  heading: Heading,
  variable: Variable,
  given: string | undefined,
  problems: Problems,
): { values: Float64Array; recordedUnit: string | undefined } {
  const { lines, readNumber, locate } = recording;
  const { name, type, states } = variable;
  const values = new Float64Array(lines.length).fill(NaN);
  const { recordedUnit, conversion } =
    type === 'C' ? conversionFor(recording, heading, variable, given, problems) : { conversion: SAME };
  const read = { values, recordedUnit };
  if (!conversion) return read;

  const cells = heading.column.cells();
  for (const [row, typed] of cells.entries()) {
    if (typed === cells[row - 1]) {
      values[row] = values[row - 1]!;
      continue;
    }
    const word = type === 'D' ? normalName(typed) : '';
    if (states?.includes(word)) values[row] = Number(word === states[0]);
    else if (GAP.test(typed)) continue;
    else if (word && (ON.test(word) || OFF.test(word))) values[row] = Number(ON.test(word));
    else {
      const reading = readNumber(typed) ?? readNumber(withoutUnit(typed, recordedUnit ?? variable.unit ?? ''));
      if (reading && 'value' in reading && (type === 'C' || reading.value === 0 || reading.value === 1)) {
        values[row] = convert(reading.value, conversion);
        if (Number.isFinite(values[row])) continue;
      }
      const at = locate(row, heading);
      const wanted =
        type === 'C'
          ? "a number in the column's unit"
          : `${states ? `${states.join(', ')}, ` : ''}ON, OFF, TRUE, FALSE, 1 or 0`;
      problems.add(
        reading && 'asDecimal' in reading
          ? ambiguousNumber(at, typed, reading.asDecimal, reading.asThousands)
          : badRecording(
              at,
              `${excerpt(typed)} is not a value of ${name}.`,
              `Give ${wanted}. Leave the cell empty for a gap.`,
            ),
      );
      return read;
    }
  }
  if (values.every(Number.isNaN))
    problems.add(
      badRecording(heading.at, `The column of ${name} has no values.`, `Leave it out with --ignore "${heading.name}".`),
    );
  return read;
}

/** There is no conversion if an error was reported. */
function conversionFor(
  recording: Recording,
  heading: Heading,
  { name, hardware = name, copiedUnit, unit = copiedUnit }: Variable,
  given: string | undefined,
  problems: Problems,
): { recordedUnit?: string | undefined; conversion?: Conversion } {
  const option = (stated: string) => `--unit "${heading.name}=${stated}"`;
  const target = unitOf(unit ?? '');
  const recordedUnit = statedUnit(heading, recording, { unit: target, names: [name, hardware], given, option });
  if (recordedUnit === undefined) return { conversion: SAME };
  if (typeof recordedUnit === 'object') {
    problems.add(recordedUnit);
    return {};
  }
  if (!unit) {
    if (isUnit(recordedUnit)) problems.add(uncheckedUnit(heading.at, recordedUnit, name));
    return { recordedUnit, conversion: SAME };
  }
  const recorded = unitAsRecorded(recordedUnit, target);
  // A channel list may say `lbs` for a thrust, as a recording may.
  const conversion = conversionBetween(recorded, unitAsRecorded(unit, recorded));
  const doubt = doubtAboutPrefix(recorded, target);
  if (doubt) problems.add(prefixInDoubt(heading.at, doubt));
  if (conversion) return { recordedUnit, conversion };
  const message = `This column is in ${recordedUnit}, which does not convert to the ${unit} of ${name}.`;
  const hint = `Name the right variable with --map. If that is not its unit, give the right one, as in ${option(unit)}.`;
  problems.add(badRecording(heading.at, message, hint));
  return { recordedUnit };
}
