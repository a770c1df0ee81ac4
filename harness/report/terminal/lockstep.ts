// Renders how a run's controllers kept up with it.
import type { Lockstep } from '../../links/controller/lockstep.ts';

const rounded = (value: number) => Number(value.toPrecision(3));

export function formatLockstep({ slowdown, controllers }: Lockstep): string {
  const lines = controllers.map(({ name, loops, loopRate, realTimeRate, slowestAnswer }) => {
    if (loopRate === null || realTimeRate === null) return `Controller ${name}: no loop ran`;
    const rate = `${loops} ${loops === 1 ? 'loop' : 'loops'} at ${rounded(loopRate)} Hz, where real time needs ${rounded(realTimeRate)} Hz`;
    return `Controller ${name}: ${rate}; slowest answer ${rounded(slowestAnswer * 1000)} ms`;
  });
  if (slowdown) {
    const pace = slowdown > 1 ? `${rounded(slowdown)} times slower` : `${rounded(1 / slowdown)} times faster`;
    lines.push(`Slowdown ${rounded(slowdown)}: the run was ${pace} than real time`);
  }
  return lines.join('\n');
}
