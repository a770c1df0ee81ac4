// Lays out the statements of one routine as instructions.
import type { Action, Routine, Statement, StepBody } from '../check/program.ts';
import { checkedKindsWith, childrenOf, conditionOf } from '../check/kinds.ts';
import { onlyPrints } from '../check/walk.ts';
import { claimMemory } from '../../core/memory.ts';
import { NO_STATEMENT, type Address, type Ask, type Instruction, type Operation, type Starter } from './instruction.ts';
import type { StatementId, StatementInfo } from './statement-table.ts';

const INLINE = checkedKindsWith('inline');

interface Output {
  readonly instructions: Instruction[];
  readonly statements: StatementInfo[];
}

interface Label {
  readonly address: Address;
  readonly first: StatementId;
  readonly last: StatementId;
}

/** Appends one routine's instructions and statements. Each action is laid out straight after its statement. */
export class RoutineWriter {
  readonly #output: Output;
  readonly #routine: Routine;
  readonly #routines: readonly Routine[];
  readonly #firstRoutine: number;
  readonly #addresses = new Map<Statement, Address>();
  readonly #labels = new Map<number, Label>();
  /** A label may come after its use, so operations are made once the whole routine is laid out. */
  readonly #unfinished: (() => void)[] = [];

  constructor(output: Output, routine: Routine, routines: readonly Routine[], firstRoutine: number) {
    this.#output = output;
    this.#routine = routine;
    this.#routines = routines;
    this.#firstRoutine = firstRoutine;
  }

  /** Gives the address of each statement. */
  write(): ReadonlyMap<Statement, Address> {
    this.#action(this.#routine.body, null);
    this.#return();
    for (const finish of this.#unfinished) finish();
    return this.#addresses;
  }

  get #here(): Address {
    return this.#output.instructions.length;
  }

  #return(): void {
    this.#output.instructions.push({ kind: 'return', statement: NO_STATEMENT });
  }

  #reserve(): Address {
    this.#return();
    return this.#here - 1;
  }

  #action(action: Action, parent: StatementInfo | null, inElse = false): void {
    for (const statement of action) {
      claimMemory(statement.at, statement.text.length);
      const address = this.#reserve();
      this.#addresses.set(statement, address);
      const info = this.#list(statement, parent, inElse);
      const operation = this.#layOut(statement, info);
      this.#unfinished.push(() => (this.#output.instructions[address] = { ...operation(), statement: info.id }));
      if (statement.label !== undefined)
        this.#labels.set(statement.label, { address, first: info.id, last: this.#output.statements.length - 1 });
    }
  }

  #list(statement: Statement, parent: StatementInfo | null, inElse: boolean): StatementInfo {
    const info = {
      id: this.#output.statements.length,
      kind: statement.kind,
      at: statement.at,
      text: statement.text,
      tags: [...new Set([...statement.tags, ...(parent?.tags ?? [])])],
      routine: this.#routine.name,
      parent: parent?.id ?? null,
      inElse,
      condition: conditionOf(statement) ?? null,
    };
    this.#output.statements.push(info);
    return info;
  }

  /** Writes the statement's actions. Returns a function that makes its own operation once all labels are known. */
  #layOut(statement: Statement, info: StatementInfo): () => Operation {
    const start = this.#here;
    switch (statement.kind) {
      case 'sequence':
        this.#action(statement.action, info);
        return () => ({ kind: 'goto', to: start });
      case 'when':
        this.#action(statement.action, info);
        return () => ({ kind: 'wait', duration: undefined, until: statement.condition });
      case 'verify': {
        const { condition, within, holdFor, otherwise } = statement;
        this.#action(otherwise ?? [], info, true);
        const [role, ifTrue] = [otherwise ? 'contingency' : 'assertion', this.#here] as const;
        const onlyReports = otherwise !== undefined && onlyPrints(otherwise);
        return () => ({ kind: 'decide', role, condition, within, holdFor, onlyReports, ifTrue, ifFalse: start });
      }
      case 'branch': {
        const { condition, within, holdFor } = statement;
        this.#action(statement.then, info);
        const skip = this.#reserve();
        this.#action(statement.otherwise ?? [], info, true);
        this.#output.instructions[skip] = { kind: 'skip', to: this.#here, statement: NO_STATEMENT };
        return () => ({ kind: 'decide', role: 'branch', condition, within, holdFor, ifTrue: start, ifFalse: skip + 1 });
      }
      case 'confirm':
      case 'enter':
      case 'direct': {
        const ask = this.#layOutStep(statement, info);
        return () => ask;
      }
      case 'concurrently':
      case 'meanwhile':
      case 'onScrub':
      case 'finally':
      case 'every':
      case 'whenever': {
        this.#action(statement.action, info);
        this.#return();
        const next = this.#here;
        const starter = { ...statement, next, performs: this.#performedBy(statement.action) } as Starter;
        return () => starter;
      }
      case 'goto':
        return () => ({ kind: 'goto', to: this.#label(statement.target).address });
      case 'releaseStep':
        return () => ({ kind: 'releaseStep', ...this.#label(statement.step) });
      case 'perform':
        return () => ({ kind: 'perform', routine: this.#firstRoutine + statement.routine, args: statement.args });
      case 'command':
      case 'fail':
      case 'reset':
      case 'slip':
      case 'answer':
      case 'operator':
      case 'startCountdown':
      case 'holdCountdown':
      case 'resumeCountdown':
      case 'let':
      case 'print':
      case 'wait':
      case 'always':
      case 'terminate':
      case 'releaseProgram':
      case 'releaseAll':
      case 'scrub':
        return () => statement;
    }
  }

  #layOutStep(statement: StepBody, info: StatementInfo): Ask {
    const { step, prompt, within, otherwise } = statement;
    const ifTrue = this.#here;
    if (statement.kind === 'direct') this.#action(statement.commands, info);
    const skip = this.#reserve();
    this.#action(otherwise ?? [], info, true);
    const next = this.#here;
    this.#output.instructions[skip] = { kind: 'skip', to: next, statement: NO_STATEMENT };
    const role = otherwise ? 'contingency' : 'assertion';
    const onlyReports = otherwise !== undefined && onlyPrints(otherwise);
    const ask = { kind: 'ask', step, prompt, within, role, onlyReports, ifTrue, ifFalse: skip + 1, next } as const;
    if (statement.kind === 'confirm') return { ...ask, verb: 'confirm', condition: statement.condition };
    if (statement.kind === 'direct') return { ...ask, verb: 'direct' };
    return { ...ask, verb: 'enter', source: statement.source, set: statement.set };
  }

  #label(step: number): Label {
    const label = this.#labels.get(step);
    if (!label) throw new Error(`${this.#routine.name} was not checked: it has no step ${step}`);
    return label;
  }

  /** Lists the programs that a task running this action would itself perform. */
  #performedBy(action: Action): string[] {
    return action.flatMap((statement) => {
      if (statement.kind === 'perform') return this.#routines[statement.routine]?.name ?? [];
      return INLINE.includes(statement.kind) ? this.#performedBy(childrenOf(statement)) : [];
    });
  }
}
