// Works out what each statement of a program can affect, so that an action which only reports does not count as a
// response.
import type { Code } from '../../goal/bytecode/instruction.ts';
import { localsIn } from '../../goal/bytecode/survey.ts';
import { memoize } from '../../core/remember.ts';
import type { StatementId, StatementInfo } from '../record.ts';

/**
 * How far a statement's effect reaches. A `LET` affects only its own `program`, a wait only its own `task`, and a jump
 * only its own `action`. So a subroutine that sets a local of its own has done nothing for its caller.
 */
export type Reach = 'none' | 'action' | 'program' | 'task' | 'run';

/** A statement that only holds others has no effect of its own. Nor has a `VERIFY`, until it is decided true. */
const REACH: Readonly<Record<StatementInfo['kind'], Reach>> = {
  print: 'none',
  verify: 'none',
  branch: 'none',
  sequence: 'none',
  perform: 'none',
  concurrently: 'none',
  meanwhile: 'none',
  every: 'none',
  whenever: 'none',
  onScrub: 'none',
  finally: 'none',
  goto: 'action',
  terminate: 'action',
  let: 'program',
  wait: 'task',
  when: 'task',
  confirm: 'task',
  enter: 'task',
  direct: 'task',
  slip: 'run',
  answer: 'run',
  operator: 'run',
  command: 'run',
  fail: 'run',
  reset: 'run',
  always: 'run',
  scrub: 'run',
  startCountdown: 'run',
  holdCountdown: 'run',
  resumeCountdown: 'run',
  releaseStep: 'run',
  releaseProgram: 'run',
  releaseAll: 'run',
};

/** Gives the reach of each statement, by its id. A `LET` or a `READ` whose value is only ever printed has none. */
export const reachesIn = memoize((code: Code): readonly Reach[] => {
  const useful = usefulStatementsIn(code);
  return code.statements.map(({ id, kind }) => (kind === 'let' && !useful.has(id) ? 'none' : REACH[kind]));
});

/** Finds the statements that do more than report, and the locals that they depend on, until neither set grows. */
function usefulStatementsIn({ instructions, statements, routines }: Code): Set<StatementId> {
  const useful = new Set<StatementId>();
  const markUseful = (id: StatementId | null) => {
    for (let each = id; each !== null && !useful.has(each); each = statements[each]!.parent) useful.add(each);
  };
  for (const { id, kind } of statements)
    if (kind === 'verify' || kind === 'perform' || (kind !== 'let' && REACH[kind] !== 'none')) markUseful(id);

  const needed = routines.map(() => new Set<number>());
  const size = () => needed.reduce((sum, locals) => sum + locals.size, useful.size);
  for (let before = -1; before < size();) {
    before = size();
    for (const [routine, { entry }] of routines.entries()) {
      const locals = needed[routine]!;
      for (const instruction of instructions.slice(entry, routines[routine + 1]?.entry).reverse()) {
        if (instruction.kind === 'let') {
          const sets = instruction.sets.filter(({ local }) => locals.has(local));
          if (sets.length > 0) markUseful(instruction.statement);
          localsIn(sets, locals);
        } else if (instruction.kind === 'perform') {
          const args = instruction.args.filter((_, parameter) => needed[instruction.routine]!.has(parameter));
          localsIn(args, locals);
        } else if (useful.has(instruction.statement)) localsIn(instruction, locals);
      }
    }
  }
  return useful;
}
