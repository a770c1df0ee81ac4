// Writes a trace as a value change dump (IEEE 1364), which waveform viewers read.
import { toMicroseconds } from '../../core/time.ts';
import type { Channel, TraceWriter, Write } from './channel.ts';

interface Scope {
  readonly declarations: string[];
  readonly scopes: Map<string, Scope>;
}

/** The countdown clock has the first identifier code, and the channels take the codes after it. */
const CLOCK = { code: '0', name: 'CDT' };

/** Each copy of a system gets a scope of its own. */
export function vcdWriter(program: string, channels: readonly Channel[], write: Write): TraceWriter {
  const codes = channels.map((_, index) => (index + 1).toString(36));
  const root: Scope = { declarations: [`$var real 64 ${CLOCK.code} ${CLOCK.name} $end`], scopes: new Map() };
  channels.forEach(({ name, actual, states }, index) => {
    const path = name.split(':');
    const reference = `${path.pop()}${actual ? '_ACTUAL' : ''}`;
    const scope = path.reduce(scopeWithin, root);
    scope.declarations.push(`$var ${states ? 'wire 1' : 'real 64'} ${codes[index]} ${reference} $end`);
  });
  const header = ['$version goal-harness $end', '$timescale 1 us $end', ...declare(program, root)];
  write(`${header.join('\n')}\n$enddefinitions $end\n`);

  const written = new Float64Array(channels.length).fill(NaN);
  let writtenCountdown: number | null = null;
  return {
    row({ time, countdown }, values) {
      let text = `#${toMicroseconds(time)}\n`;
      if (countdown !== writtenCountdown) text += `r${countdown} ${CLOCK.code}\n`;
      writtenCountdown = countdown;
      channels.forEach(({ states }, index) => {
        const value = values[index] ?? 0;
        if (value === written[index]) return;
        written[index] = value;
        text += states ? `${Number.isNaN(value) ? 'x' : value}${codes[index]}\n` : `r${value} ${codes[index]}\n`;
      });
      write(text);
    },
  };
}

function scopeWithin(outer: Scope, name: string): Scope {
  const scope = outer.scopes.get(name) ?? { declarations: [], scopes: new Map<string, Scope>() };
  outer.scopes.set(name, scope);
  return scope;
}

function declare(name: string, { declarations, scopes }: Scope): string[] {
  const inner = [...scopes].flatMap(([innerName, scope]) => declare(innerName, scope));
  // The format has no quoting, so a program's name keeps only what an identifier may have.
  return [`$scope module ${name.replace(/\W+/g, '_')} $end`, ...declarations, ...inner, '$upscope $end'];
}
