// Writes a trace as CSV, with one row for each cycle in which something changed.
import { csvText } from '../csv-text.ts';
import type { Channel, TraceWriter, Write } from './channel.ts';

export function csvWriter(channels: readonly Channel[], write: Write): TraceWriter {
  const titles = channels.map(
    ({ name, actual, unit }) => `${actual ? 'ACTUAL ' : ''}${name}${unit ? ` (${unit})` : ''}`,
  );
  write(`${['time', 'countdown', ...titles, 'log'].map(csvText).join(',')}\n`);
  return {
    row({ time, countdown }, values, log) {
      write(`${[time, countdown ?? '', ...Array.from(values), csvText(log.join(' | '))].join(',')}\n`);
    },
  };
}
