// The headings and type words that channel lists and PLC tag tables use for what the databank calls otherwise.
import { unitOf } from '../../core/units/unit.ts';

/** Makes a pattern for a heading's key, or for a word without its blanks and marks. */
const whole = (...forms: string[]) => new RegExp(`^(?:${forms.join('|')})$`);

const ENGINEERING = '(?:eng|engr|engg|engineering|eu|egu)';
const SCALE = `(?:${ENGINEERING}?(?:range|scale|units?)|${ENGINEERING}|scaled|span|(?:cal|calibrated|calibration|measuring|measurement|instrument|sensor)(?:range)?)`;
const ALARM = '(?:alarm|alm)(?:limit|setpoint|sp)?';
const [LOW, HIGH] = ['(?:low|lo|lower|min|minimum)', '(?:high|hi|upper|max|maximum)'];
const eitherOrder = (one: string, other: string) => `(?:${one}${other}|${other}${one})(?:value|val|limit)?`;
const state = (words: string) => eitherOrder(`(?:${words})`, '(?:state|label|text|message)');

const TAG = whole('(?:instrument|plc|io|signal|device|point|pid)?tag(?:name|no|number|id)?');
const CHANNEL = whole('(?:daq|physical|hardware|hw)?(?:channel|chan|ch)(?:no|number|id)?');

export const HEADING_ALIASES = {
  name: [
    TAG,
    whole('(?:channel|signal|point|variable|parameter|symbol|sensor|measurement|io|pv|record)name'),
    whole('mnemonic', 'symbol', 'variable', 'parameter', 'identifier', '(?:signal|point|sensor|measurement)id'),
    whole('signal', 'point', 'sensor', 'measurement'),
    CHANNEL,
    whole('pv'),
  ],
  type: [
    whole('(?:io|signal|channel|point|tag|variable)(?:type|kind)', 'io', 'kind', 'analogdigital'),
    whole('(?:data|value|record|measurement)type', 'r?typ', 'datentyp'),
  ],
  unit: [
    whole(`(?:${ENGINEERING}|range|scaled|physical|display|measurement)?units?`, 'eu', 'egu', 'uom'),
    whole('units?ofmeasure(?:ment)?', 'einheit'),
  ],
  initial: [whole('(?:initial|init|default)(?:value|val|state)?', 'start(?:ing|up)?value')],
  low: [whole(eitherOrder(SCALE, LOW), 'min(?:imum)?(?:value|val)?', 'lrv', 'lopr', `${ENGINEERING}zero(?:scale)?`)],
  high: [whole(eitherOrder(SCALE, HIGH), 'max(?:imum)?(?:value|val)?', 'urv', 'hopr', `${ENGINEERING}full(?:scale)?`)],
  range: [whole(`(?:${ENGINEERING}|cal|calibrated|calibration|measuring|measurement|instrument|sensor)?range`)],
  'alarm low': [whole(eitherOrder(ALARM, `(?:${LOW}|l)`))],
  'alarm high': [whole(eitherOrder(ALARM, `(?:${HIGH}|h)`))],
  'on state': [whole(state('on|1|one|true'), 'onam')],
  'off state': [whole(state('off|0|zero|false'), 'znam')],
  description: [
    whole('(?:service|signal|tag|channel|point)?desc(?:r|ription)?', 'beschreibung', 'bezeichnung'),
    whole('service', 'comments?'),
  ],
  hardware: [TAG, whole('(?:hardware|hw)(?:tag|address|id)'), CHANNEL, whole('(?:plc|io|logical)?address')],
};

export interface TypeWord {
  readonly type: 'C' | 'D';
  /** An input of the controller is a sensor, and an output is a command. */
  readonly role: 'sensor' | 'command' | undefined;
}

const [ANALOG, DIGITAL] = ['(?:A|ANALOG|ANALOGUE)', '(?:D|B|DIGITAL|DISCRETE|BINARY)'];
const [INPUT, OUTPUT] = ['(?:I|IN|INPUT)S?', '(?:O|Q|OUT|OUTPUT)S?'];

const TYPE_WORDS: readonly (readonly [RegExp, TypeWord['type'], TypeWord['role']?])[] = [
  [whole(ANALOG + INPUT, 'RTD', 'TC', 'THERMOCOUPLE'), 'C', 'sensor'],
  [whole(ANALOG + OUTPUT), 'C', 'command'],
  [whole(DIGITAL + INPUT), 'D', 'sensor'],
  [whole(DIGITAL + OUTPUT, 'RO', 'RELAYOUTPUT'), 'D', 'command'],
  [whole('C', 'CONTINUOUS', ANALOG, 'ANALOGVALUE', 'AV', 'NUMBER', 'NUMERIC'), 'C'],
  [whole(String.raw`(?:L?REAL|FLOAT|DOUBLE|SINGLE|U?[SDL]?INT|INTEGER|[DLQ]?WORD|BYTE|U?SHORT|U?LONG)\d*`), 'C'],
  [whole('DBL', 'SGL', '[IUF](?:8|16|32|64)'), 'C'],
  [whole('D', 'DISCRETE', 'DIGITAL', 'BINARY', 'BINARYVALUE', 'BV', 'BOOL', 'BOOLEAN', 'BIT', 'COIL'), 'D'],
];

/** Reads a cell such as `AI`, `Digital Input`, `REAL` or `AI (4-20 mA)`. */
export function typeWord(cell: string): TypeWord | undefined {
  const text = cell.slice(0, 100).toUpperCase();
  // What follows the word is the wiring. In `AI/DO` it is a second type, and so the cell has none.
  const word = text.replace(/\s*[(,].*|[\s-]+\d.*/, '').replace(/[\s_-]/g, '');
  const [, type, role] = TYPE_WORDS.find(([pattern]) => pattern.test(word)) ?? [];
  return type && { type, role };
}

const STATE = '(?:on|off|open(?:ed)?|closed?|shut|run(?:ning)?|stop(?:ped)?|true|false|yes|no|high|low|[01])';
const TWO_STATES = new RegExp(`^${STATE} ?/ ?${STATE}$`, 'i');
/** These stand in a column of units too, but may be the wiring or the states of a discrete. */
const MAY_BE_DISCRETE = /^\d+ ?\p{L}|^(?:states?|status|flag|logic|enum)$|^\p{L}{2,} ?\/ ?\p{L}{2,}$/iu;

/** Gives the type that a cell in the column of units shows, if it shows one. */
export function typeOfUnit(unit: string): TypeWord['type'] | undefined {
  if (!unit || NO_UNIT.test(unit) || /^V[AD]C$/i.test(unit)) return undefined;
  if (TWO_STATES.test(unit) || (unit.length > 2 && typeWord(unit)?.type === 'D')) return 'D';
  return unitOf(unit).known || !MAY_BE_DISCRETE.test(unit) ? 'C' : undefined;
}

/** A switch may sense these as well, so the rest of the row must show the type. */
export const MEASUREMENT =
  /^(?:voltage|current|resistance|pressure|temperature|flow|level|force|load|torque|strain|bridge|position|speed|frequency|pulse|accel\w*|vibration|IEPE|type [BEJKNRST]|PT ?1000?)\b/i;
/** A Logix export starts each row with its kind. A tag or an alias may be of any structure. */
export const [LOGIX_TAG, LOGIX_COMMENT] = [/^(?:TAG|ALIAS)$/, /^R?COMMENT$/];
export const PLACEHOLDER = /^(?:[-\u2013\u2014]+|N\/?A)$/i;
export const NO_UNIT = /^(?:none|unitless|dimensionless|no units?)$/i;
/** These are the databank's own words. They overrule any other column. */
export const OWN_TYPE = /^(?:C|D|continuous|discrete)$/i;
/** No variable can hold a value of these types. */
export const NOT_A_SIGNAL = /^(?:W?STRING|W?CHAR|TEXT|TIMER?|COUNTER|DATE|DATE_AND_TIME|MESSAGE)(?:\W*\d+\W?)?$/i;
/** A list has a row for each terminal, and names those that are not wired so. */
export const SPARE = /^[(<]?(?:spare|unused|not used|reserved|n\/[ac]|[-\u2013\u2014]+)[)>]?$/i;
