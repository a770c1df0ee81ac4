// Writes a trace as CSV, with one row for each cycle in which something changed.
import type { Channel, TraceWriter, Write } from './channel.ts';

/** A spreadsheet runs a cell that starts like a formula, so such text gets a leading apostrophe. */
function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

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
