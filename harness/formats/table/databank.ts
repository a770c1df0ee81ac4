// Parses a databank file, which is the table of a plant's variables with their units, limits and roles.
import { hasErrors } from '../../core/diagnostic.ts';
import { ambiguousNumber, badCell } from '../../core/diagnostics/syntax.ts';
import type { Range } from '../../core/failures.ts';
import type { Source } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { unitName } from '../../core/units/spelling.ts';
import { explainOddCharacter, normalName, plainCharacters } from '../../core/syntax/text/characters.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { FAILURE_CELL_FORM, splitFailures, type Ends } from './failures.ts';
import { numberReader, withoutUnit } from './numbers.ts';
import { readTable, type Row, type Table } from './table.ts';
import type { DatabankFile, DatabankRow, RowFailure } from './tree.ts';

const LIMITS = ['low', 'high', 'alarm low', 'alarm high'] as const;
const RATE = 'failures per hour';
export const DATABANK_COLUMNS = {
  required: ['name', 'type'],
  optional: ['unit', 'states', 'initial', ...LIMITS, 'role', 'console', 'description', 'hardware', 'may fail', RATE],
  decisive: ['unit', 'states', 'initial', 'low', 'high', 'role', 'may fail'],
} as const;

type Column = (typeof DATABANK_COLUMNS)['required' | 'optional'][number];
type Fields = Partial<DatabankRow>;

const TYPES = new Map<string, 'C' | 'D'>([
  ['C', 'C'],
  ['CONTINUOUS', 'C'],
  ['D', 'D'],
  ['DISCRETE', 'D'],
]);
const ROLES = ['sensor', 'command', 'physical'] as const;
/** A spreadsheet writes TRUE and FALSE in the language of its user. */
export const ON = /^(?:ON|TRUE|YES|WAHR|VRAI|VERDADERO|VERO|1(?:[.,]0{1,2})?)$/;
export const OFF = /^(?:OFF|FALSE|NO|FALSCH|FAUX|FALSO|0(?:[.,]0+)?)$/;
const PLACEHOLDER = /^(?:[-\u2013\u2014]+|N\/A)$/i;

export function parseDatabank(source: Source): DatabankFile {
  const problems = new Problems();
  const table = readTable<Column>(source, DATABANK_COLUMNS, problems);
  const reader = new RowReader(table, problems);
  const rows = table.rows.flatMap((row) => (problems.stopped ? [] : (reader.read(row) ?? [])));
  const diagnostics = problems.inOrder();
  return { file: source.file, rows, broken: hasErrors(diagnostics), diagnostics };
}

class RowReader {
  readonly #table: Table<Column>;
  readonly #problems: Problems;
  readonly #readNumber: ReturnType<typeof numberReader>;

  constructor(table: Table<Column>, problems: Problems) {
    this.#table = table;
    this.#problems = problems;
    const numbers = table.rows.flatMap((row) =>
      ['initial' as const, ...LIMITS].map((column) => this.#digits(row, column)),
    );
    this.#readNumber = numberReader(numbers.filter(Boolean), table.delimiter);
  }

  read(row: Row): DatabankRow | undefined {
    claimMemory();
    const name = this.#table
      .cell(row, 'name')
      .replace(/^<(.*)>$/, '$1')
      .trim();
    if (!/^[A-Z][\w:]*$/i.test(name) || /:(?![A-Z])/i.test(name)) {
      return this.#refuse(
        row,
        'name',
        'A name is a letter, then letters, digits and `_`; in a copy it is `COPY:NAME`.',
      );
    }
    const type = TYPES.get(this.#table.cell(row, 'type').toUpperCase());
    if (!type) return this.#refuse(row, 'type', 'The type is `C` or `continuous`, `D` or `discrete`.');
    const fields: Fields = {
      ...(type === 'C' ? this.#continuous(row) : this.#discrete(row)),
      role: this.#role(row),
      console: this.#text(row, 'console'),
      description: this.#text(row, 'description'),
      hardware: this.#text(row, 'hardware'),
      ...this.#failures(row, type),
    };
    const filled: Fields = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    return { name: name.toUpperCase(), at: this.#table.locate(row, 'name'), type, ...filled };
  }

  #continuous(row: Row): Fields {
    if (this.#text(row, 'states')) this.#refuse(row, 'states', 'Only a discrete has states.');
    const unit = this.#text(row, 'unit');
    const [low, high] = this.#range(row, 'low', 'high');
    const [alarmLow, alarmHigh] = this.#range(row, 'alarm low', 'alarm high');
    return {
      unit: unit && unitName(plainCharacters(unit)),
      initial: this.#number(row, 'initial'),
      low,
      high,
      alarmLow,
      alarmHigh,
    };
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
    if (!cell) return undefined;
    const [on, off, ...more] = cell.split('/').map(normalName);
    if (on && off && on !== off && more.length === 0 && on !== 'OFF' && off !== 'ON') return [on, off];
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

  #range(row: Row, lowColumn: Column, highColumn: Column): (number | undefined)[] {
    const [low, high] = [this.#number(row, lowColumn), this.#number(row, highColumn)];
    if (low === undefined || high === undefined || low <= high) return [low, high];
    const message = `The ${lowColumn} ${low} is above the ${highColumn} ${high}.`;
    this.#problems.add(badCell(this.#table.locate(row, lowColumn), message, 'Swap them, or correct one.'));
    return [];
  }

  #number(row: Row, column: Column): number | undefined {
    if (!this.#table.cell(row, column)) return undefined;
    return this.#read(
      row,
      column,
      this.#digits(row, column),
      "Give a number in the row's unit, or leave the cell empty.",
    );
  }

  #read(row: Row, column: Column, digits: string, hint: string): number | undefined {
    const reading = this.#readNumber(digits);
    if (!reading) return this.#refuse(row, column, hint);
    if ('value' in reading) return reading.value;
    this.#problems.add(
      ambiguousNumber(this.#table.locate(row, column), digits, reading.asDecimal, reading.asThousands),
    );
    return undefined;
  }

  /** Gives the text of a numeric cell, without the row's unit if the cell repeats it. */
  #digits(row: Row, column: Column): string {
    return withoutUnit(this.#table.cell(row, column), this.#table.cell(row, 'unit'));
  }

  #text(row: Row, column: Column): string | undefined {
    const cell = this.#table.cell(row, column);
    return cell && !PLACEHOLDER.test(cell) ? cell : undefined;
  }

  #refuse(row: Row, column: Column, hint: string): undefined {
    const cell = this.#table.cell(row, column);
    const message = cell ? `${excerpt(cell)} cannot stand in the column \`${column}\`.` : `This row has no ${column}.`;
    const odd = explainOddCharacter(cell.replaceAll('°', ''));
    this.#problems.add(badCell(this.#table.locate(row, column), message, odd ? `${odd} ${hint}` : hint));
    return undefined;
  }
}
