// Makes a run's initial state, and copies a state for a checkpoint.
import type { Code } from '../../goal/bytecode/instruction.ts';
import type { StackFrame, Monitor, Origin, Activation, RunState, Task } from './state.ts';

/** Makes the stack frame for a call of a program. Locals with no argument start at 0. */
export function frameOfRoutine(code: Code, routine: number, args: readonly number[] = []): StackFrame {
  const found = code.routines[routine];
  if (!found) throw new Error(`There is no routine ${routine}`);
  const locals = found.locals.map((_, local) => args[local] ?? 0);
  return { address: found.entry, activation: { routine, locals, watches: [] }, isProgram: true };
}

export function initialState(code: Code, prologue: RunState['prologue']): RunState {
  return {
    code,
    phase: 'timed',
    stage: 'procedure',
    prologue,
    main: { id: 0, frames: [frameOfRoutine(code, 0)], origin: null, owner: 'procedure', wait: null, closing: false },
    tasks: [],
    monitors: [],
    invariants: [],
    liveTasks: 1,
    liveMonitors: 0,
    lastTask: 0,
    running: [],
    round: { lane: 'monitors', index: 0, moved: false },
    statementsThisCycle: 0,
    announced: false,
    safing: [],
    finals: [],
    finalsAhead: [],
    scheduled: [],
    stopping: null,
    aftermath: null,
    aftermathRecord: null,
    heldEvents: [],
    failures: new Map(),
    slips: [],
    operator: 'simulated',
    operatorTimes: null,
    everFailed: new Set(),
    injected: new Set(),
    lastCommand: null,
    pending: [],
    pulses: new Map(),
    queued: [],
    interrupts: [],
    exchange: null,
    log: [],
    logged: 0,
    reached: new Array<number>(code.statements.length).fill(0),
    tripped: new Array<number>(code.statements.length).fill(0),
    reachedAt: new Array<number>(code.statements.length).fill(-1),
    trippedAt: new Array<number>(code.statements.length).fill(-1),
    reachedDuring: new Map(),
    proven: new Set(),
    answered: new Set(),
    margins: new Map(),
    slack: new Map(),
    cutOff: new Set(),
    confirmed: new Set(),
    ineffective: new Map(),
    heldUntilReleased: new Set(),
    decided: new Set(),
    undecided: [],
    checked: false,
    endJudged: false,
    finalChecks: [],
    accepted: [],
    scrub: null,
    ending: null,
  };
}

/**
 * Copies all that a run changes. Unlike `structuredClone`, it shares what is immutable, such as the code and the log's
 * entries.
 */
export function copyState(state: RunState): RunState {
  const activation = once((old: Activation) => ({ ...old, locals: [...old.locals], watches: [...old.watches] }));
  const origin = (old: Origin): Origin => ({ ...old, activation: activation(old.activation) });
  const monitor = once((old: Monitor) => ({ ...old, origin: origin(old.origin) }));
  const task = once((old: Task) => ({
    ...old,
    frames: old.frames.map((frame) => ({ ...frame, activation: activation(frame.activation) })),
    origin: old.origin && origin(old.origin),
  }));
  return {
    ...state,
    main: task(state.main),
    tasks: state.tasks.map(task),
    monitors: state.monitors.map(monitor),
    invariants: state.invariants.map(monitor),
    running: state.running.map((actor) => ('frames' in actor ? task(actor) : monitor(actor))),
    round: { ...state.round },
    safing: state.safing.map(origin),
    finals: state.finals.map(origin),
    finalsAhead: state.finalsAhead.map(origin),
    heldEvents: [...state.heldEvents],
    scheduled: state.scheduled.map((action) => ({ ...action, origin: origin(action.origin) })),
    stopping: state.stopping && origin(state.stopping),
    failures: new Map(state.failures),
    everFailed: new Set(state.everFailed),
    injected: new Set(state.injected),
    pending: [...state.pending],
    pulses: new Map(state.pulses),
    queued: [...state.queued],
    interrupts: state.interrupts.map((interrupt) => ({ ...interrupt })),
    log: [...state.log],
    reached: [...state.reached],
    tripped: [...state.tripped],
    reachedAt: [...state.reachedAt],
    trippedAt: [...state.trippedAt],
    reachedDuring: new Map(state.reachedDuring),
    proven: new Set(state.proven),
    answered: new Set(state.answered),
    margins: new Map(state.margins),
    slack: new Map(state.slack),
    cutOff: new Set(state.cutOff),
    confirmed: new Set(state.confirmed),
    ineffective: new Map(state.ineffective),
    heldUntilReleased: new Set(state.heldUntilReleased),
    decided: new Set(state.decided),
  };
}

/** Copies each object only once, so that what was shared in the original is shared in the copy. */
function once<Item>(copy: (old: Item) => Item): (old: Item) => Item {
  const copies = new Map<Item, Item>();
  return (old) => {
    const made = copies.get(old) ?? copy(old);
    copies.set(old, made);
    return made;
  };
}
