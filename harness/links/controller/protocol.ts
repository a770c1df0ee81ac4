// Writes the questions of the controller protocol, and parses its answers.
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { Setting } from '../../executive/controls.ts';
import type { Simulation } from '../../executive/simulation.ts';
import { LinkFault, type Clock, type Link, type Loop } from '../link.ts';

export interface Answer {
  readonly controller: string;
  readonly sets: readonly Setting[];
  readonly notes: readonly string[];
}

/** Finds the first line in which the controller reports an error. */
export function errorIn({ notes }: Answer): string | undefined {
  return notes.find((line) => /^\s*error(:|\s|$)/i.test(line))?.trim();
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Writes the line that sends a controller the time and the values of one loop. */
export function loopQuestion({ speed, send }: Loop, simulation: Simulation): string {
  return [`t${speed}`, simulation.time, ...send.map((source) => reading(source, simulation))].join(' ');
}

function reading(source: VariableId | Clock, simulation: Simulation): string {
  if (typeof source === 'number') return `${simulation.names.variables[source]!.name}=${simulation.read(source)}`;
  const { countdown, time, holding } = simulation;
  return `${source}=${{ CDT: countdown ?? 0, ELAPSED: time, HOLDING: Number(holding) }[source]}`;
}

/** @throws LinkFault for a name or a value that the controller may not send. */
export function readAnswer(lines: readonly string[], { name: controller, loops }: Link, names: PlantNames): Answer {
  const sets: Setting[] = [];
  const notes: string[] = [];
  for (const line of lines) {
    const [word, ...pairs] = line.trim().split(/\s+/);
    if (word === 'rfast' || word === 'rslow') {
      const loop = loops.find(({ speed }) => word === `r${speed}`);
      for (const pair of pairs) sets.push(readSetting(pair, word, loop, names));
    } else if (/^r[_-]?(fast|slow)\b/i.test(word ?? '')) {
      throw new LinkFault(
        `answered ${word}, which would set nothing. Write rfast or rslow in small letters, and then a blank`,
      );
    } else if (word) notes.push(line);
  }
  return { controller, sets, notes };
}

function readSetting(pair: string, word: string, loop: Loop | undefined, names: PlantNames): Setting {
  const refusal = (why: string) => new LinkFault(`sent ${word} ${JSON.stringify(pair.slice(0, 80))}, ${why}`);
  const [, name, written = ''] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
  if (name === undefined) throw refusal('which is not NAME=VALUE');
  const variable = loop?.receive.get(name.toUpperCase());
  if (variable === undefined)
    throw refusal(
      `but ${word} may set ${loop?.receive.size ? `only ${[...loop.receive.keys()].join(', ')}` : 'nothing'}`,
    );
  const value = NUMBER.test(written) ? Number(written) : NaN;
  if (names.variables[variable]!.type === 'D' && value !== 0 && value !== 1) throw refusal('but a discrete is 1 or 0');
  if (!Number.isFinite(value)) throw refusal('whose value is not a finite number');
  return { variable, value };
}
