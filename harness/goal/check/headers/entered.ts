// Follows what the operator enters through locals and arguments, so that no check can rest on a value that may be wrong.
import { judgesEntry } from '../../../core/diagnostics/procedures.ts';
import { remember } from '../../../core/remember.ts';
import { localsIn } from '../../bytecode/survey.ts';
import type { Routine, Statement } from '../program.ts';
import { report } from '../scope.ts';
import { flatten, statementsIn } from '../walk.ts';
import type { Performed } from './performed.ts';

/** For each routine, the locals that a slip may make wrong, each with the step that it comes from. */
export type Entered = ReadonlyMap<Routine, ReadonlyMap<number, string>>;

export function enteredLocals({ routines, checked }: Performed, slipping: ReadonlySet<string>): Entered {
  const entered = new Map<Routine, Map<number, string>>();
  for (let grew = slipping.size > 0; grew;) {
    grew = false;
    const mark = (routine: Routine, local: number, step: string | undefined) => {
      if (step === undefined || entered.get(routine)?.has(local)) return;
      remember(entered, routine, () => new Map()).set(local, step);
      grew = true;
    };
    for (const routine of routines)
      for (const each of statementsIn(routine)) {
        const stepOf = (tree: unknown) => entryIn(entered, routine, tree)?.step;
        if (each.kind === 'enter' && slipping.has(each.step)) mark(routine, each.set.local, each.step);
        else if (each.kind === 'let') for (const { local, value } of each.sets) mark(routine, local, stepOf(value));
        else if (each.kind === 'perform')
          each.args.forEach((value, local) => mark(checked[each.routine]!, local, stepOf(value)));
      }
  }
  return entered;
}

/** Finds the first such local that a formula or a condition reads. */
export function entryIn(
  entered: Entered,
  routine: Routine,
  tree: unknown,
): { local: string; step: string } | undefined {
  const own = entered.get(routine);
  const local = own && [...localsIn(tree)].find((each) => own.has(each));
  return local === undefined ? undefined : { local: routine.locals[local]!.name, step: own!.get(local)! };
}

export function checkJudgedEntries({ routines, scopes }: Performed, entered: Entered): void {
  const judgesIn = (statement: Statement) =>
    statement.kind === 'finally' ? flatten(statement.action) : statement.kind === 'always' ? statement : [];
  routines.forEach((routine, index) => {
    const scope = scopes[index]!;
    for (const check of scope.judging ? statementsIn(routine) : statementsIn(routine).flatMap(judgesIn)) {
      const entry =
        'condition' in check && entryIn(entered, routine, [check.condition, 'within' in check && check.within]);
      if (entry) report(scope, judgesEntry(check.at, entry.local, entry.step));
    }
  });
}
