// Writes the setup record of a recording in TMATS (IRIG 106 Chapter 9), and reads back what our reader needs.
import type { Places } from './cell.ts';
import { countWordOf, type PcmFormat } from './pcm.ts';

export const CHANNEL = { setup: 0, time: 1, pcm: 2, bus1553: 3 } as const;

/** A variable with its cell of the databank. The record keeps these, so the file can be read after the map has changed. */
export interface RecordedCell {
  readonly wire: 'pcm' | 'bus1553';
  readonly name: string;
  readonly type: 'C' | 'D';
  readonly unit: string | undefined;
  readonly cell: string;
}

export interface Setup {
  readonly plant: string;
  readonly program: string;
  readonly format: PcmFormat;
  readonly cells: readonly RecordedCell[];
  readonly measurements: readonly (Places['pcm'] & Pick<RecordedCell, 'name' | 'unit'>)[];
}

type Attributes = Readonly<Record<string, string | number | undefined>>;

const CELL_MARK = 'goal-harness cell';
/** A value is printable ASCII with no `;` or `:`, and `|` parts the fields of a cell's comment. */
const BARRED = /[^ -~]|[;:|]/g;

export function writeTmats({ plant, program, format, cells, measurements }: Setup): string {
  const has = (wire: RecordedCell['wire']) => cells.some((cell) => cell.wire === wire);
  const channels = [
    { id: CHANNEL.time, name: 'TIME', type: 'TIMEIN', more: { TTF: 1, TFMT: 'I', TSRC: 'I' } },
    ...(has('pcm') ? [{ id: CHANNEL.pcm, name: 'PCM', type: 'PCMIN', more: { PDTF: 1, PDP: 'PFS' } }] : []),
    ...(has('bus1553') ? [{ id: CHANNEL.bus1553, name: 'BUS', type: '1553IN', more: { BTF: 1 } }] : []),
  ];
  return [
    group('G', { PN: program, TA: plant, 106: '07', 'DSI\\N': 1, 'DSI-1': 'SIMULATION', 'DST-1': 'OTH' }),
    group('R-1', { ID: 'SIMULATION', RID: 'goal-harness', N: channels.length }),
    ...channels.map(({ id, name, type, more }, index) =>
      group('R-1', { TK1: id, DSI: name, CHE: 'T', CDT: type, CDLN: name, ...more }, `-${index + 1}`),
    ),
    has('pcm') ? frameGroup(format) + measurementGroups(measurements, format) : '',
    has('bus1553') ? group('B-1', { DLN: 'BUS', 'NBS\\N': 1, 'BID-1': '00000000', 'BNA-1': 'BUS', 'BT-1': 1553 }) : '',
    ...cells.map(({ wire, name, type, unit, cell }) => {
      const fields = [CELL_MARK, wire, dotted(name), type, plainUnit(unit) ?? '', cell];
      return `G\\COM:${fields.join('|')};\r\n`;
    }),
  ].join('');
}

function group(name: string, attributes: Attributes, suffix = ''): string {
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([code, value]) => `${name}\\${code}${suffix}:${String(value).replace(BARRED, ' ')};\r\n`)
    .join('');
}

const dotted = (name: string) => name.replaceAll(':', '.');

/** A unit that would be altered is left out, since it might then read as another. */
const plainUnit = (unit: string | undefined) => (unit?.search(BARRED) === -1 ? unit : undefined);

/** TMATS counts the sync pattern as one word, and numbers the words after it from 1. */
function frameGroup(format: PcmFormat): string {
  const { words, rate, frames, sync } = format;
  const syncBits = sync.length * 4;
  return (
    group('P-1', { DLN: 'PCM', D1: 'NRZ-L', D2: words * 8 * rate, TF: 'ONE', F1: 8, F2: 'M', F3: 'NO' }) +
    group('P-1', { 'MF\\N': frames, MF1: words - countWordOf(format) + 1, MF2: words * 8, MF3: 'FPT', MF4: syncBits }) +
    group('P-1', { MF5: BigInt(`0x${sync}`).toString(2).padStart(syncBits, '0'), 'ISF\\N': 1 }) +
    group('P-1', { ISF1: 'COUNT', ISF2: 'ID', IDC1: 1, IDC2: 8, IDC3: 1, IDC4: 8, IDC5: 'M' }, '-1') +
    group('P-1', { IDC6: 0, IDC7: 1, IDC8: frames - 1, IDC9: frames, IDC10: 'INC' }, '-1')
  );
}

function measurementGroups(measurements: Setup['measurements'], format: PcmFormat): string {
  const each = measurements.map(({ name, unit, word, words, every, frame, field }, index) => {
    const { type, bit, scale, offset, isLowWordFirst } = field;
    const own = `-1-${index + 1}`;
    const fragments = Array.from({ length: words }, (_, byte) => {
      const place = { WP: word + byte - countWordOf(format) + 1, WI: 0, FP: frame + 1, FI: every };
      const mask = bit === undefined ? 'FW' : (1 << bit).toString(2).padStart(8, '0');
      const significance = isLowWordFirst ? words - 2 - (byte & ~1) + (byte & 1) : byte;
      return group('D-1', { ...place, WFM: mask, WFP: significance + 1 }, `${own}-1-${byte + 1}`);
    });
    const coding = type.startsWith('float')
      ? { BFM: 'FPT', FPF: `IEEE_${words * 8}` }
      : { BFM: type.startsWith('u') ? 'UNS' : 'TWO' };
    const line = { DCT: 'COE', 'CO\\N': 1, CO: offset, 'CO-1': scale };
    return {
      location:
        group('D-1', { MN: dotted(name), LT: 'WDFR', 'MML\\N': 1 }, own) +
        group('D-1', { 'MNF\\N': words }, `${own}-1`) +
        fragments.join(''),
      conversion: group(`C-${index + 1}`, { DCN: dotted(name), MN3: plainUnit(unit), MN4: 'PCM', ...coding, ...line }),
    };
  });
  const list = group('D-1', { DLN: 'PCM', 'ML\\N': 1, 'MLN-1': 'ALL', 'MN\\N-1': measurements.length });
  return [list, ...each.map(({ location }) => location), ...each.map(({ conversion }) => conversion)].join('');
}

/** Gives the format and the cells of a record that `writeTmats` wrote, or undefined for any other. */
export function readTmats(text: string): (Pick<Setup, 'cells'> & { format: PcmFormat | undefined }) | undefined {
  const entries = text.split(';').map((entry) => entry.trim().split(':'));
  const cells = entries.flatMap(([code, value = '']): RecordedCell[] => {
    const [mark, wire, name = '', type, unit, cell = ''] = value.split('|');
    const isCell = code === 'G\\COM' && mark === CELL_MARK && (wire === 'pcm' || wire === 'bus1553');
    return isCell
      ? [{ wire, name: name.replaceAll('.', ':'), type: type === 'D' ? 'D' : 'C', unit: unit || undefined, cell }]
      : [];
  });
  if (cells.length === 0) return undefined;
  const [bitRate, frames, bits, pattern = ''] = ['D2', 'MF\\N', 'MF2', 'MF5'].map(
    (wanted) => entries.find(([code]) => code === `P-1\\${wanted}`)?.[1],
  );
  const bytes = /^(?:[01]{8}){1,4}$/.test(pattern) ? pattern.match(/.{8}/g)! : undefined;
  const sync = bytes && Buffer.from(bytes.map((byte) => Number.parseInt(byte, 2))).toString('hex');
  const sizes = { words: Number(bits) / 8, rate: Number(bitRate) / Number(bits), frames: Number(frames) };
  const isWhole = Object.values(sizes).every((size) => Number.isInteger(size) && size > 0) && sizes.frames <= 256;
  return { cells, format: sync && isWhole ? { ...sizes, sync } : undefined };
}
