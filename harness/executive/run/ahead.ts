// Finds all that a run may still do, from where its tasks stand and what it has armed or registered.
import type { Address, Code, Instruction } from '../../goal/bytecode/instruction.ts';
import { instructionsAhead, successors } from '../../goal/bytecode/reach.ts';
import { present, type Run } from './run.ts';
import type { Origin, Task } from './state.ts';

/** Gives the address at which each frame goes on. Each but the last is in a `PERFORM`, and goes on after it. */
export function resumesAt({ frames }: Task): Address[] {
  return frames.map(({ address }, depth) => (depth < frames.length - 1 ? address + 1 : address));
}

/** Lists each instruction that may yet start or finish, and each whose condition is being watched. */
export function instructionsToCome(run: Run): Instruction[] {
  const { code, main, tasks, monitors, invariants, safing, finals, finalsAhead, scheduled } = run.state;
  const armed = monitors.flatMap(({ origin, released }) => (released ? [] : origin));
  const withActions: Origin[] = [...armed, ...safing, ...finals, ...scheduled.map(({ origin }) => origin)];
  const starts = [...[main, ...tasks].flatMap(resumesAt), ...withActions.map(({ address }) => address + 1)];
  const alone: Address[] = [...armed, ...invariants.map(({ origin }) => origin)].map(({ address }) => address);

  // The wind-down makes up for a `FINALLY` that was skipped, and for the assignments before it.
  for (const { address, activation } of finalsAhead) {
    const step = run.instruction(address);
    starts.push(step.kind === 'perform' ? present(code.routines[step.routine]).entry : address + 1);
    alone.push(address, ...present(code.routines[activation.routine]).assignments);
  }
  return [...instructionsAhead(code, starts, mayFollow), ...alone.map((address) => run.instruction(address))];
}

/** Adds to an instruction's successors what a run can come to although no path of the program leads there. */
function mayFollow(code: Code, address: Address): Address[] {
  const step = code.instructions[address];
  // An `ACCEPT` lets the run go on past a `SCRUB` in its safing.
  if (step?.kind === 'scrub') return [address + 1];
  if (step?.kind !== 'perform') return successors(code, address);
  // The wind-down also makes up for a `FINALLY` that the performed program jumps over.
  const { finals, assignments } = present(code.routines[step.routine]);
  return [...successors(code, address), ...finals, ...(finals.length > 0 ? assignments : [])];
}
