// Records the check and the campaign of a finding as they are written, so that a later night can tell a fix from an
// edit to either.
import { createHash } from 'node:crypto';
import type { Definition } from '../../goal/check/directory.ts';
import { kindsWith, partsOf } from '../../goal/syntax/kinds.ts';
import { groupBy } from '../../core/collections.ts';
import { isTestPath } from '../../core/location.ts';
import { writtenProgram } from '../../goal/check/cases.ts';
import type { Program, Statement } from '../../goal/syntax/tree.ts';
import type { Limit } from './limits.ts';
import type { Place, RecordedCampaign, RecordedCheck, RecordedLimit } from './readiness.ts';
import { ASSIGNMENTS, type Statements, type WrittenStatement } from './statements.ts';

const JUMPS = kindsWith('jump');
const RESPONSES = kindsWith('response');
const LOCAL = /\(\s*[a-z][\w\s]*\)/i;

export const digestOf = (data: unknown) => createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 8);

/** A campaign as it is written: its own program, which is first, and all that it performs. */
export class WrittenCampaign {
  readonly #programs: readonly Definition[];
  readonly #statements: Statements;
  readonly #byKind: ReadonlyMap<Statement['kind'], readonly WrittenStatement[]>;
  readonly all: readonly WrittenStatement[];

  constructor(programs: readonly Definition[], statements: Statements) {
    this.#programs = programs;
    this.#statements = statements;
    this.all = programs.flatMap(({ program }) => statements.of(program));
    this.#byKind = groupBy(this.all, ({ statement }) => statement.kind);
  }

  ofKind(...kinds: Statement['kind'][]): WrittenStatement[] {
    return kinds.flatMap((kind) => this.#byKind.get(kind) ?? []);
  }

  record(): RecordedCampaign {
    const [own, ...performed] = this.#programs;
    return {
      programs: this.#programs
        .filter(({ file }) => isTestPath(file.file))
        .map((each) => ({ name: each.program.name, file: each.file.file, text: sourceOf(each) })),
      // The cases of a campaign share its statements, and yet none is another under a new name.
      body: digestOf([...this.#statements.of(own!.program).map(({ text }) => text), ...caseValuesOf(own!.program)]),
      performs: performed.map(({ program }) => program.name),
    };
  }

  /**
   * Identifies a statement by its text, and by how many with that text come before it. Unlike its place, that outlives
   * a move and a renaming.
   */
  identify(at: Place): string {
    const own = this.#statements.at(at);
    if (!own) return `line ${at.line}`;
    return `${own.text} #${this.all.filter(({ text }) => text === own.text).indexOf(own) + 1}`;
  }

  /** Finds the statement that `identify` gave this identity. */
  find(identity: string): WrittenStatement | undefined {
    const [, text, count] = /^(.*) #(\d+)$/.exec(identity) ?? [];
    return this.all.filter((each) => each.text === text)[Number(count) - 1];
  }

  /**
   * The result is null unless a `VERIFY` or an `ALWAYS` stands there, because to edit any other statement is to mend
   * the procedure.
   */
  recordCheck(at: Place, limits: readonly Limit[]): RecordedCheck | null {
    const own = this.#statements.at(at);
    if (own?.statement.kind !== 'verify' && own?.statement.kind !== 'always') return null;
    const setting = this.settingOf(own);
    const peers = this.#statements
      .of(own.program)
      .filter((each) => each.statement.kind === own.statement.kind && this.settingOf(each) === setting);
    const holders = own.holders.filter(({ statement }) => statement.kind !== 'chain' && statement.kind !== 'sequence');
    const isFinal = holders.length === 1 && holders[0]!.statement.kind === 'finally';
    return {
      text: own.text,
      alone: own.statement.kind === 'always' ? own.text : isFinal ? `FINALLY ${own.text}` : null,
      setting,
      peers: peers.map((each) => digestOf(this.wordingOf(each))),
      limits: limits.map((limit) => this.recordLimit(limit)),
    };
  }

  recordLimit({ name, initial }: Limit): RecordedLimit {
    const writes = this.ofKind('apply').filter(
      ({ statement }) => statement.kind === 'apply' && statement.targets.some((target) => target.name === name),
    );
    const values = writes.map(({ text }) => /^APPLY ([^<(]+) TO </i.exec(text)?.[1] ?? null);
    return {
      name,
      setting: digestOf([initial, writes.map((write) => [write.text, this.settingOf(write)])]),
      value: values.length === 0 ? initial : values.length === 1 ? values[0]! : null,
    };
  }

  /**
   * The words by which two versions of a check are compared. To add an `ELSE` that safes the plant is a fix, so it
   * leaves them as they were. An `ELSE` that does nothing about the failure changes them.
   */
  wordingOf(check: WrittenStatement): string {
    if (check.statement.kind !== 'verify' || !check.statement.otherwise) return check.text;
    const responses = new Set(this.all.filter(({ holders }) => holders.includes(check)));
    for (const { statement } of responses)
      if (statement.kind === 'perform')
        for (const each of this.all) if (each.program.name === statement.program.name) responses.add(each);
    return [...responses].some(({ statement }) => RESPONSES.includes(statement.kind))
      ? check.text
      : `${check.text} ELSE`;
  }

  /**
   * A digest of the surroundings that decide what a check judges: when it is made, the values of its locals, and what
   * releases it.
   */
  settingOf(check: WrittenStatement): string {
    const { kind } = check.statement;
    const path = new Set([check]);
    for (const { program } of path)
      for (const each of this.ofKind('perform'))
        if (each.statement.kind === 'perform' && each.statement.program.name === program.name) path.add(each);
    const steps = [...path];
    const values = steps.flatMap((step) => [
      ...(step !== check && step.statement.kind === 'perform' && step.statement.args.length > 0 ? [step] : []),
      ...(LOCAL.test(check.text)
        ? this.#statements.of(step.program).filter((each) => ASSIGNMENTS.includes(each.statement.kind))
        : []),
    ]);
    const releases =
      kind === 'always'
        ? this.ofKind('releaseStep', 'releaseProgram').filter((each) => steps.some((step) => isReleasedBy(step, each)))
        : [];
    return digestOf([
      check.program === writtenProgram(this.#programs[0]!.program) ? '' : check.program.name,
      [...steps, ...releases].map((each) => this.#momentOf(each, kind === 'always')),
      values.map(({ text }) => text),
    ]);
  }

  /**
   * Describes when a statement runs. A procedure's `VERIFY` is made whenever the procedure comes to it, so a wait
   * before it is no edit to the check.
   */
  #momentOf(own: WrittenStatement, countsWaits: boolean): unknown {
    const inProgram = this.#statements.of(own.program);
    const before = inProgram.slice(0, inProgram.indexOf(own)).filter((each) => !own.holders.includes(each));
    const final = own.holders.find(({ statement }) => statement.kind === 'finally');
    const waits = before.filter(
      (each) => takesTime(each.statement) && (final ? each.holders.includes(final) : countsWaits),
    );
    return [
      own.holders.flatMap(({ statement, text }) =>
        statement.kind === 'chain' || statement.kind === 'sequence' ? [] : text,
      ),
      before.filter(({ statement }) => JUMPS.includes(statement.kind)).length,
      waits.length,
    ];
  }
}

function caseValuesOf({ name, caseOf }: Program): string[] {
  return caseOf ? [name.slice(caseOf.name.length)] : [];
}

function takesTime(statement: Statement): boolean {
  return partsOf(statement).takesTime ?? false;
}

function isReleasedBy(step: WrittenStatement, { statement, program }: WrittenStatement): boolean {
  if (statement.kind === 'releaseProgram') return statement.program.name === step.program.name;
  if (statement.kind !== 'releaseStep' || program !== step.program) return false;
  return [step, ...step.holders].some((each) => each.statement.label?.step === statement.target.step);
}

/** A program as text that can stand in any file. The tree has no span for a whole program, so it is put together again. */
export function sourceOf({ file: { text }, program }: Definition): string {
  const { kind, name, parameters, header, body } = program;
  const spanOf = ({ start, end }: { start: number; end: number }) => text.slice(start, end);
  const statementOf = (statement: Statement) => {
    const { label, tags, start, fullEnd } = statement;
    const isOnlyLabel = statement.kind === 'sequence' && statement.action.length === 0;
    const words = isOnlyLabel ? 'BEGIN SEQUENCE; END SEQUENCE' : text.slice(start, fullEnd);
    return [...(label ? [`STEP ${label.step}`] : []), ...tags.map((tag) => `[${tag.name}]`), words].join(' ');
  };
  const lines = [
    `BEGIN ${kind.toUpperCase()} (${name})${parameters.length > 0 ? ` WITH ${parameters.map(spanOf).join(', ')}` : ''}`,
    ...header.map(spanOf),
    ...body.map(statementOf),
    `END ${kind.toUpperCase()}`,
  ];
  return lines.map((line) => `${line};\n`).join('');
}
