// Makes sure that a `FINALLY` at the top level of a test runs, even if a scrub keeps the run from reaching it.
import { valueOf } from '../../plant/conditions/evaluate.ts';
import { frameOfRoutine } from '../run/new-state.ts';
import { present, type Run } from '../run/run.ts';
import type { Origin, Task } from '../run/state.ts';
import { frameOf } from './tasks.ts';

/** What is still done of a subroutine that the run never reached. */
const MADE_LATE = ['finally', 'let', 'perform'];

/** Notes the `FINALLY`s that lie ahead in the program that the task has just entered. */
export function expectFinals(run: Run, task: Task): void {
  const { state } = run;
  const { activation } = frameOf(task);
  const { finals, belongsToTest } = present(state.code.routines[activation.routine]);
  if (finals.length === 0 || !(belongsToTest || activation.routine === 0)) return;
  const callers = run.chainOf(task).slice(1);
  const origins = finals.map((address) => ({
    address,
    activation,
    chain: [run.instruction(address).statement, ...callers],
  }));
  state.finalsAhead = [...state.finalsAhead, ...origins];
}

/** Notes that the task has reached a `FINALLY` or a `PERFORM`, so that it no longer lies ahead. */
export function passFinal({ state }: Run, task: Task): void {
  if (state.finalsAhead.length === 0) return;
  const { address, activation } = frameOf(task);
  state.finalsAhead = state.finalsAhead.filter(
    (origin) => origin.address !== address || origin.activation !== activation,
  );
}

/** Registers the `FINALLY`s that were never reached. They follow the others, in the order written. */
export function registerFinalsAhead(run: Run): void {
  const { state } = run;
  for (const origin of state.finalsAhead) {
    // The action may read a local whose assignment was skipped too, so those assignments are made now.
    for (const address of present(state.code.routines[origin.activation.routine]).assignments)
      if (address < origin.address && !state.reached[run.instruction(address).statement])
        register(run, { ...origin, address });
    register(run, origin);
  }
  state.finalsAhead = [];
}

function register(run: Run, origin: Origin): void {
  const { state, plant } = run;
  const instruction = run.instruction(origin.address);
  const { locals } = origin.activation;
  run.actAs(null, instruction.statement);
  state.reached[instruction.statement]!++;
  run.setup.readListener?.beforeStatement(instruction, locals, true);
  if (instruction.kind === 'finally') state.finals.push(origin);
  else if (instruction.kind === 'let')
    for (const { local, value } of instruction.sets) locals[local] = valueOf(value, locals, plant);
  else if (instruction.kind === 'perform') {
    const args = instruction.args.map((argument) => valueOf(argument, locals, plant));
    const { address: entry, activation } = frameOfRoutine(state.code, instruction.routine, args);
    for (let address = entry, next; (next = run.instruction(address)).kind !== 'return';) {
      if (MADE_LATE.includes(next.kind))
        register(run, { address, activation, chain: [next.statement, ...origin.chain] });
      address = next.kind === 'finally' ? next.next : address + 1;
    }
  }
  run.actAs(null, null);
}
