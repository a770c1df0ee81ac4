// Lists the columns of a databank file, and says which of them make a row its header.
import { WIRES } from '../wires/cell.ts';
import { HEADING_ALIASES } from './channel-words.ts';
import { candidatesFor, type Columns } from './header.ts';

export const LIMITS = ['low', 'high', 'alarm low', 'alarm high'] as const;
export const RATE = 'failures per hour';
/** Some lists give `low` and `high` in one column, and `states` in two. */
const OTHER_FORMS = ['range', 'on state', 'off state'] as const;
const TYPED = {
  required: ['name', 'type'],
  optional: [
    'unit',
    'states',
    'initial',
    ...LIMITS,
    'role',
    'console',
    'description',
    'hardware',
    'may fail',
    RATE,
    ...OTHER_FORMS,
    ...WIRES,
  ],
  decisive: ['unit', 'states', 'initial', 'low', 'high', 'role', 'may fail'],
  aliases: HEADING_ALIASES,
} as const;

export type Column = (typeof TYPED)['required' | 'optional'][number];
/** A list needs no `type` if it has one of these. */
const SHOW_TYPE: readonly Column[] = ['unit', 'states', 'on state', 'range', 'high'];

export const DATABANK_COLUMNS: Columns<Column> = {
  ...TYPED,
  otherwise: {
    ...TYPED,
    recognizes(cells) {
      const has = (column: Column) => candidatesFor(column, cells, TYPED).length > 0;
      return has('name') && SHOW_TYPE.some(has);
    },
  },
};
