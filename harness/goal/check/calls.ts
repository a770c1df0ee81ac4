// Builds the graph of which program performs which, and finds recursion in it.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { recursion } from '../../core/diagnostics/procedures.ts';
import { hasTrait } from '../syntax/kinds.ts';
import type { Program, Statement } from '../syntax/tree.ts';
import { lookUp, type Definition } from './directory.ts';
import { outlineOf, performsOf } from './outline.ts';
import type { ProgramSources } from './sources.ts';

const MAX_PATH_SHOWN = 8;

/** The graph is explored only from the programs that are checked, so the rest of the project costs nothing. */
export class CallGraph {
  /** Holds each PERFORM that closes a cycle. Without them the graph is acyclic. */
  readonly recursive = new Map<Statement, Diagnostic>();
  private readonly sources: ProgramSources;
  /** For each explored program: whether it, or what it performs, has an ALWAYS or a FINALLY. */
  private readonly judges = new Map<Program, boolean>();

  constructor(sources: ProgramSources) {
    this.sources = sources;
  }

  calleesOf({ file, program }: Definition): { statement: Statement; callee: Definition }[] {
    return performsOf(program).flatMap((statement) => {
      const [callee, rival] = lookUp(this.sources, file, statement.program.name);
      return callee && !rival ? [{ statement, callee }] : [];
    });
  }

  /**
   * Searches depth first with an explicit stack, because a chain of PERFORMs may be longer than the JavaScript stack
   * allows.
   */
  explore(root: Definition): void {
    if (this.judges.has(root.program)) return;
    const enter = (definition: Definition) => ({ ...definition, calls: this.calleesOf(definition), next: 0 });
    const path = [enter(root)];
    const depths = new Map([[root.program, 0]]);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const call = top.calls[top.next++];
      if (!call) {
        const performsJudge = top.calls.some(({ callee }) => this.judges.get(callee.program));
        this.judges.set(top.program, performsJudge || hasJudgement(top.program));
        depths.delete(top.program);
        path.pop();
        continue;
      }
      const { program } = call.callee;
      const depth = depths.get(program);
      if (depth !== undefined) {
        const shown = path.slice(depth, depth + MAX_PATH_SHOWN).map((step) => `(${step.program.name})`);
        if (path.length - depth > MAX_PATH_SHOWN) shown.push('...');
        const circle = [...shown, `(${program.name})`].join(' performs ');
        this.recursive.set(call.statement, recursion(call.statement.at, program.name, circle));
      } else if (!this.judges.has(program)) {
        depths.set(program, path.length);
        path.push(enter(call.callee));
      }
    }
  }

  /** Whether an explored program, or what it performs, has an ALWAYS or a FINALLY. */
  judgesThePlant(program: Program): boolean {
    return this.judges.get(program) ?? false;
  }
}

function hasJudgement(program: Program): boolean {
  return outlineOf(program).some(({ statement }) => hasTrait(statement, 'judgesPlant'));
}
