// Gives the map of each wire from the databank's cells, and checks that it can carry the plant.
import { physicalOnWire, wireOverlap, wireRange } from '../../core/diagnostics/models.ts';
import { remember } from '../../core/remember.ts';
import { readCell, WIRES, type Places, type Wire, type WireFailure } from '../../formats/wires/cell.ts';
import { fits, rangeOf } from '../../formats/wires/field.ts';
import type { Report } from './report.ts';
import type { Variable, VariableId } from './variable.ts';

interface Mapped {
  readonly id: VariableId;
  readonly variable: Variable;
}

/** A variable with its place on a wire. */
export type Point<Of extends Wire> = Places[Of] & Mapped;

export interface WireMap<Of extends Wire> {
  /** No physical variable is among them. */
  readonly points: readonly Point<Of>[];
  readonly failures: readonly (WireFailure & Mapped)[];
}

export function wireMapOf<Of extends Wire>(wire: Of, variables: readonly Variable[]): WireMap<Of> {
  const { points, failures } = readColumn(wire, variables);
  return { points: points.filter(({ variable }) => variable.role !== 'physical'), failures };
}

function readColumn<Of extends Wire>(wire: Of, variables: readonly Variable[]): WireMap<Of> {
  const [points, failures]: [Point<Of>[], (WireFailure & Mapped)[]] = [[], []];
  variables.forEach((variable, id) => {
    const text = variable[wire];
    const cell = text && readCell(wire, text, variable.type);
    if (typeof cell !== 'object') return;
    const { meaning } = cell;
    if ('failure' in meaning) failures.push({ ...meaning, id, variable });
    else points.push({ ...meaning, id, variable });
  });
  return { points, failures };
}

export function checkWireMaps(variables: readonly Variable[], report: Report): void {
  for (const wire of WIRES) {
    const { points } = readColumn(wire, variables);
    const byLine = points.toSorted((a, b) => a.variable.declaredAt.line - b.variable.declaredAt.line);
    const taken = new Map<string, Point<Wire>[]>();
    for (const point of byLine) {
      const { name, role, declaredAt: at, low, high, alarmLow, alarmHigh, [wire]: cell = '' } = point.variable;
      if (role === 'physical') report.add(physicalOnWire(at, name, wire));
      const lost = [low, high, alarmLow, alarmHigh].find((end) => end !== undefined && !fits(point.field, end));
      if (lost !== undefined) report.add(wireRange(at, name, lost, cell, ...rangeOf(point.field)));

      for (let word = point.word; word < point.word + point.words; word++) {
        const sharers = remember(taken, `${blockOf(point)} ${word}`, () => []);
        const other = sharers.find((sharer) => collide(point, sharer))?.variable;
        if (other) report.add(wireOverlap(at, wire, name, cell, other.name, other[wire] ?? ''));
        else sharers.push(point);
      }
    }
  }
}

/** Names the table or the message in which the words are counted. */
function blockOf(point: Point<Wire>): string {
  if ('table' in point) return point.table;
  return 'terminal' in point ? `${point.terminal} ${point.subaddress}` : 'frame';
}

/** Two variables may share a word if they have different bits of it, or are never in the same minor frame. */
function collide(a: Point<Wire>, b: Point<Wire>): boolean {
  if (a.field.bit !== undefined && b.field.bit !== undefined && a.field.bit !== b.field.bit) return false;
  return !('every' in a && 'every' in b) || (a.frame - b.frame) % greatestCommonDivisor(a.every, b.every) === 0;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
