// Reads the cells of a recording's column as values of its variable.
import type { Variable } from '../../model/check/variable.ts';
import { badRecording } from '../../core/diagnostics/compare.ts';
import { prefixInDoubt } from '../../core/diagnostics/procedures.ts';
import { ambiguousNumber } from '../../core/diagnostics/syntax.ts';
import { conversionBetween, convert } from '../../core/units/convert.ts';
import { doubtAboutPrefix } from '../../core/units/prefixes.ts';
import { unitOf } from '../../core/units/unit.ts';
import { OFF, ON } from '../../formats/table/databank.ts';
import { withoutUnit } from '../../formats/table/numbers.ts';
import type { Heading, Recording } from '../../formats/table/recording.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';

const GAP = /^(?:[-\u2013\u2014]*|#?N\/?A|-?NAN|NULL|NONE)$/i;
const SAME = { factor: 1, shift: 0 };

/** One column in its variable's unit, with NaN for a gap. It reports the first cell that cannot be read. */
export function readValues(
  recording: Recording,
  heading: Heading,
  variable: Variable,
  problems: Problems,
): Float64Array {
  const { rows, readNumber, locate } = recording;
  const { name, type, states, unit } = variable;
  const values = new Float64Array(rows.length).fill(NaN);
  const conversion = heading.unit && unit ? conversionBetween(unitOf(heading.unit), unitOf(unit)) : SAME;
  if (!conversion) {
    const message = `This column is in ${heading.unit}, which does not convert to the ${unit} of ${name}.`;
    problems.add(badRecording(heading.at, message, 'Correct its unit, or name the right variable with --map.'));
    return values;
  }
  const doubt = heading.unit && unit && doubtAboutPrefix(unitOf(heading.unit), unitOf(unit));
  if (doubt) problems.add(prefixInDoubt(heading.at, doubt));

  for (const [index, row] of rows.entries()) {
    const typed = row.cells[heading.index] ?? '';
    const cell = typed.toUpperCase();
    const word = type === 'D' ? normalName(cell) : '';
    if (states?.includes(word)) values[index] = Number(word === states[0]);
    else if (GAP.test(cell)) continue;
    else if (ON.test(word) || OFF.test(word)) values[index] = Number(ON.test(word));
    else {
      const reading = readNumber(withoutUnit(typed, heading.unit ?? unit ?? ''));
      if (reading && 'value' in reading && (type === 'C' || reading.value === 0 || reading.value === 1)) {
        values[index] = convert(reading.value, conversion);
        if (Number.isFinite(values[index])) continue;
      }
      const at = locate(row, heading);
      const wanted =
        type === 'C'
          ? "a number in the column's unit"
          : `${states ? `${states.join(', ')}, ` : ''}ON, OFF, TRUE, FALSE, 1 or 0`;
      problems.add(
        reading && 'asDecimal' in reading
          ? ambiguousNumber(at, cell, reading.asDecimal, reading.asThousands)
          : badRecording(
              at,
              `${excerpt(typed)} is not a value of ${name}.`,
              `Give ${wanted}. Leave the cell empty for a gap.`,
            ),
      );
      return values;
    }
  }
  if (rows.length > 0 && values.every(Number.isNaN))
    problems.add(
      badRecording(heading.at, `The column of ${name} has no values.`, `Leave it out with --ignore "${heading.name}".`),
    );
  return values;
}
