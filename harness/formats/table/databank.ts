// Parses a databank file, which is the table of a plant's variables with their units, limits and roles.
import { hasErrors } from '../../core/diagnostic.ts';
import { ambiguousNumber, badCell } from '../../core/diagnostics/syntax.ts';
import type { Range } from '../../core/failures.ts';
import type { Source } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { unitsDiffer } from '../../core/units/convert.ts';
import { unitName } from '../../core/units/spelling.ts';
import { unitOf } from '../../core/units/unit.ts';
import { normalName, plainCharacters } from '../../core/syntax/text/characters.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { NO_UNIT, PLACEHOLDER } from './channel-words.ts';
import { channelReader, refuseCell, typeColumnsOf, type Channel } from './channels.ts';
import { DATABANK_COLUMNS, LIMITS, RATE, type Column } from './databank-columns.ts';
import { readCell, WIRES } from '../wires/cell.ts';
import { FAILURE_CELL_FORM, splitFailures, type Ends } from './failures.ts';
import { ignoredColumns } from './ignored-columns.ts';
import { numberReader, splitRange, withoutUnit } from './numbers.ts';
import { readTable, type Row, type Table } from './table.ts';
import type { DatabankFile, DatabankRow, RowFailure } from './tree.ts';

type Fields = Partial<DatabankRow>;

const ROLES = ['sensor', 'command', 'physical'] as const;
/** A spreadsheet writes TRUE and FALSE in the language of its user. */
export const ON = /^(?:ON|TRUE|YES|WAHR|VRAI|VERDADERO|VERO|1(?:[.,]0{1,2})?)$/;
export const OFF = /^(?:OFF|FALSE|NO|FALSCH|FAUX|FALSO|0(?:[.,]0+)?)$/;
const RANGE_FORM = 'Write a range as `0 to 500`, with its unit after it if you wish.';

export function parseDatabank(source: Source): DatabankFile {
  const problems = new Problems();
  const table = readTable<Column>(source, DATABANK_COLUMNS, problems);
  const typeColumns = typeColumnsOf(table);
  const read = [...table.places].flatMap(([column, index]) => (isOverruled(column, table) ? [] : index));
  const ignored = ignoredColumns(source.file, table, [...read, ...typeColumns], problems);
  const readChannel = channelReader(source.file, table, typeColumns, problems);
  const reader = new RowReader(table, problems);
  // Where there is no type to show it, a name of several words looks like a caption, and must not be lost as one.
  const lone = typeColumns.length > 0 ? [] : table.notes.filter((row) => table.cell(row, 'name'));
  const listed = [...table.rows, ...lone].sort((a, b) => a.line - b.line);
  const rows = listed.flatMap((row) => {
    const channel = problems.stopped ? undefined : readChannel(row);
    return channel ? reader.read(row, channel) : [];
  });
  const diagnostics = problems.inOrder();
  return { file: source.file, rows, ignoredColumns: ignored, broken: hasErrors(diagnostics), diagnostics };
}

function isOverruled(column: Column, { places }: Table<Column>): boolean {
  if (column === 'range') return places.has('low') || places.has('high');
  if (column !== 'on state' && column !== 'off state') return false;
  return places.has('states') || !places.has('on state') || !places.has('off state');
}

class RowReader {
  readonly #table: Table<Column>;
  readonly #problems: Problems;
  readonly #readNumber: ReturnType<typeof numberReader>;

  constructor(table: Table<Column>, problems: Problems) {
    this.#table = table;
    this.#problems = problems;
    const numbers = table.rows.flatMap((row) => [
      ...['initial' as const, ...LIMITS].map((column) => withoutUnit(table.cell(row, column), table.cell(row, 'unit'))),
      ...(splitRange(this.#text(row, 'range') ?? '')?.ends ?? []),
    ]);
    this.#readNumber = numberReader(numbers.filter(Boolean), table.delimiter);
  }

  read(row: Row, { name, type, role, unit }: Channel): DatabankRow {
    claimMemory();
    const fields: Fields = {
      ...(type === 'C' ? this.#continuous(row, unit) : this.#discrete(row)),
      role: this.#role(row) ?? role,
      console: this.#text(row, 'console'),
      description: this.#text(row, 'description'),
      hardware: this.#text(row, 'hardware'),
      ...this.#failures(row, type),
      ...this.#wires(row, type),
    };
    const filled: Fields = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    return { name, at: this.#table.locate(row, 'name'), type, ...filled };
  }

  #continuous(row: Row, unitInName: string | undefined): Fields {
    if (this.#text(row, 'states')) this.#refuse(row, 'states', 'Only a discrete has states.');
    const cell = this.#text(row, 'range');
    const range = cell ? (splitRange(cell) ?? this.#refuse(row, 'range', RANGE_FORM)) : undefined;
    const unit = this.#unit(row, [unitInName, range?.unit]);
    const [low, high] = range
      ? this.#inOrder(row, 'range', ...range.ends.map((end) => this.#read(row, 'range', end, RANGE_FORM)))
      : this.#limits(row, 'low', 'high', unit);
    const [alarmLow, alarmHigh] = this.#limits(row, 'alarm low', 'alarm high', unit);
    return {
      unit: unit && unitName(plainCharacters(unit)),
      initial: this.#number(row, 'initial', unit),
      low,
      high,
      alarmLow,
      alarmHigh,
    };
  }

  /** `others` are the units that the row states outside the column for them. */
  #unit(row: Row, others: readonly (string | undefined)[]): string | undefined {
    const own = this.#text(row, 'unit')?.replace(/^[[({](.*)[\])}]$/, '$1');
    const [unit, ...rest] = [own, ...others].filter((each) => each !== undefined);
    const rival = rest.find((other) => unitsDiffer(unitOf(other), unitOf(unit!)));
    if (rival) {
      const message = `This row has two units, ${excerpt(unit!)} and ${excerpt(rival)}.`;
      const hint =
        "Give its name and its range in the row's unit. A signal's range, such as 4-20 mA, needs another heading.";
      this.#problems.addOnce('units', badCell(this.#table.locate(row, 'unit'), message, hint));
    }
    return unit && !NO_UNIT.test(unit) && !PLACEHOLDER.test(unit) ? unit : undefined;
  }

  #discrete(row: Row): Fields {
    for (const column of LIMITS) {
      const cell = this.#text(row, column);
      const restatesType = (column === 'low' && OFF.test(cell ?? '')) || (column === 'high' && ON.test(cell ?? ''));
      if (cell && !restatesType) this.#refuse(row, column, 'Only a continuous variable has limits.');
    }
    const states = this.#states(row);
    const initial = normalName(this.#text(row, 'initial') ?? '');
    if (!initial) return { states };
    if (states?.includes(initial)) return { states, initial: Number(initial === states[0]) };
    if (ON.test(initial) || OFF.test(initial)) return { states, initial: Number(ON.test(initial)) };
    this.#refuse(
      row,
      'initial',
      `A discrete starts ${states ? `${states.join(', ')}, ` : ''}ON, OFF, TRUE, FALSE, 1 or 0.`,
    );
    return { states };
  }

  #states(row: Row): DatabankRow['states'] {
    const cell = this.#text(row, 'states');
    const words = cell?.split('/') ?? [this.#text(row, 'on state') ?? '', this.#text(row, 'off state') ?? ''];
    if (!cell && !words.some(Boolean)) return undefined;
    const [on, off, ...more] = words.map(normalName);
    if (on && off && on !== off && more.length === 0 && on !== 'OFF' && off !== 'ON') return [on, off];
    if (!cell) return this.#refuse(row, 'on state', 'Give each state a word of its own. That for ON cannot be `OFF`.');
    return this.#refuse(row, 'states', 'Give two different words with the one for ON first, as in `OPEN/CLOSED`.');
  }

  #role(row: Row): DatabankRow['role'] {
    const cell = this.#text(row, 'role')?.toLowerCase();
    if (!cell) return undefined;
    return (
      ROLES.find((role) => role === cell) ?? this.#refuse(row, 'role', 'The role is `sensor`, `command` or `physical`.')
    );
  }

  #failures(row: Row, type: 'C' | 'D'): Fields {
    const [cell, rate] = [this.#text(row, 'may fail'), this.#text(row, RATE)];
    const perHour = rate
      ? this.#read(row, RATE, rate, 'Give a number such as 2E-6, or leave the cell empty.')
      : undefined;
    if (perHour !== undefined && perHour < 0) this.#refuse(row, RATE, 'A rate of failure is 0 or more.');
    if (!cell) return { failuresPerHour: perHour };

    const range = (ends: Ends, unit: string, hint: string): Range | undefined => {
      const numbers = ends.map((end) => this.#read(row, 'may fail', withoutUnit(end, unit), `${excerpt(end)} ${hint}`));
      return numbers.every((end) => end !== undefined) ? { low: numbers[0]!, high: numbers.at(-1)! } : undefined;
    };
    const written = splitFailures(cell) ?? this.#refuse(row, 'may fail', FAILURE_CELL_FORM) ?? [];
    const at = this.#table.locate(row, 'may fail');
    const failures = written.flatMap(({ words, failure, ...ends }): RowFailure[] => {
      const text = normalName(ends.amount?.join(' THRU ') ?? '');
      const isWord = type === 'D' || text === 'ANY';
      const unit = this.#table.cell(row, 'unit');
      const amount = ends.amount && (isWord ? text : range(ends.amount, unit, "is not a number in the row's unit."));
      const duration = ends.duration && range(ends.duration, 'SEC', 'is not a number of seconds.');
      const isRead = (amount || !ends.amount) && (duration || !ends.duration);
      return isRead ? [{ words, failure, amount, duration, perHour, at }] : [];
    });
    return { failures };
  }

  #wires(row: Row, type: 'C' | 'D'): Fields {
    const readNumber = (digits: string) => {
      const reading = this.#readNumber(digits);
      return reading && 'value' in reading ? reading.value : undefined;
    };
    const cells = WIRES.map((wire) => {
      const text = this.#text(row, wire);
      const cell = text ? readCell(wire, plainCharacters(text), type, readNumber) : undefined;
      return [wire, typeof cell === 'string' ? this.#refuse(row, wire, cell) : cell?.text] as const;
    });
    return Object.fromEntries(cells);
  }

  /** An accountant's format shows 0 as a dash. So a lone dash means no limit only for an alarm, which no verdict needs. */
  #limits(row: Row, low: Column, high: Column, unit: string | undefined): (number | undefined)[] {
    const isBlank = (column: Column) => !this.#text(row, column);
    const mayBeBlank = low === 'alarm low' || (isBlank(low) && isBlank(high));
    const read = (column: Column) =>
      isBlank(column) && (mayBeBlank || /N/i.test(this.#table.cell(row, column)))
        ? undefined
        : this.#number(row, column, unit);
    return this.#inOrder(row, low, read(low), read(high));
  }

  #inOrder(row: Row, column: Column, ...[low, high]: (number | undefined)[]): (number | undefined)[] {
    if (low === undefined || high === undefined || low <= high) return [low, high];
    const kind = column === 'alarm low' ? 'alarm ' : '';
    const message = `The ${kind}low ${low} is above the ${kind}high ${high}.`;
    const at = this.#table.locate(row, column);
    this.#problems.addOnce(`order of ${column}`, badCell(at, message, 'Swap them, or correct one.'));
    return [];
  }

  #number(row: Row, column: Column, unit = ''): number | undefined {
    const cell = this.#table.cell(row, column);
    const hint = "Give a number in the row's unit, or leave the cell empty.";
    return cell ? this.#read(row, column, withoutUnit(cell, unit), hint) : undefined;
  }

  #read(row: Row, column: Column, digits: string, hint: string): number | undefined {
    const reading = this.#readNumber(digits);
    if (!reading) return this.#refuse(row, column, hint);
    if ('value' in reading) return reading.value;
    this.#problems.addOnce(
      'ambiguous',
      ambiguousNumber(this.#table.locate(row, column), digits, reading.asDecimal, reading.asThousands),
    );
    return undefined;
  }

  #text(row: Row, column: Column): string | undefined {
    const cell = this.#table.cell(row, column);
    return cell && !PLACEHOLDER.test(cell) && !isOverruled(column, this.#table) ? cell : undefined;
  }

  #refuse(row: Row, column: Column, hint: string): undefined {
    return refuseCell(this.#problems, this.#table.locate(row, column), column, this.#table.cell(row, column), hint);
  }
}
