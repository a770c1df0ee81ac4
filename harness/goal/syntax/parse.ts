// Parses a `*.goal` file into programs, and recovers from syntax errors so that all of them are reported.
import { syntaxError } from '../../core/diagnostics/syntax.ts';
import type { Location, Source } from '../../core/location.ts';
import type { Tokens } from '../../core/syntax/grammar/grammar.ts';
import { present } from '../../core/syntax/grammar/rules.ts';
import { lastOf, readStatements, type Language } from '../../core/syntax/grammar/statements.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { locate, locateAll } from '../../core/syntax/text/token.ts';
import { statementOf } from './actions.ts';
import { innerName, node } from './atoms.ts';
import { BodyBuilder } from './body.ts';
import { goalGrammar, type Line, type ProgramHead } from './grammar.ts';
import { goalHints } from './hints.ts';
import { GoalScanner } from './scanner.ts';
import type { GoalFile, HeaderStatement, Program, Statement } from './tree.ts';

export const goalLanguage: Language<Line> = {
  grammar: goalGrammar,
  hints: goalHints,
  scan: (source) => new GoalScanner(source, goalGrammar.earley.literals),
};

export function parseGoal(source: Source): GoalFile {
  const file = new FileBuilder(source.file);
  readStatements(source, goalLanguage, file.problems, (line, tokens) => file.add(line ?? recover(tokens), tokens));
  const programs = file.finish();
  return { file: source.file, text: source.text, programs, diagnostics: file.problems.inOrder() };
}

/** Recovers what a statement with a syntax error still says about the structure of its file. */
function recover(tokens: Tokens): Line {
  const [first, second, third] = tokens;
  const namesProgram = second?.kind === 'PROGRAM' || second?.kind === 'SUBROUTINE';
  if (first.kind === 'END' && namesProgram) return { kind: 'endProgram' };
  if (first.kind === 'END' && second?.kind === 'SEQUENCE') return { kind: 'endSequence' };
  if (first.kind === 'BEGIN' && namesProgram) {
    const name = third?.kind === 'name' ? innerName(third) : { name: `LINE ${first.line}`, at: locate(first) };
    return {
      kind: 'begin',
      head: { ...name, kind: second.kind === 'PROGRAM' ? 'program' : 'subroutine', parameters: [] },
    };
  }
  return { kind: 'statement', statement: invalid(tokens) };
}

function invalid(tokens: Tokens): Statement {
  const [first, second] = tokens;
  const digits = /^S(?:TEP)?(\d{1,9})$/.exec(first.value + (first.kind === 'step' ? '' : (second?.value ?? '')))?.[1];
  const label = digits === undefined ? undefined : { step: Number(digits), at: locate(first) };
  return { ...statementOf({ kind: 'invalid', action: [] }, node(first, lastOf(tokens))), ...present('label', label) };
}

interface OpenProgram {
  readonly head: ProgramHead;
  readonly implicit: boolean;
  readonly header: HeaderStatement[];
  readonly body: BodyBuilder;
  /** The place of its first statement of any kind. */
  firstAt?: Location;
  pastHeader: boolean;
  /** A statement did not parse, and may have been the `BEGIN` or `END` that now seems to be missing. */
  mayLackBounds: boolean;
}

/** Puts statements in their programs. Those outside any go to an implicit one, which is kept if the file has no other. */
class FileBuilder {
  readonly problems = new Problems();
  readonly #programs: Program[] = [];
  readonly #implicitHead: ProgramHead;
  #program: OpenProgram;
  #errorsBefore = 0;
  #brokenBetween = false;

  constructor(file: string) {
    const name = normalName(file.replace(/^.*\//s, '').replace(/\..*/s, ''));
    this.#implicitHead = { name, at: { file, line: 1, column: 1 }, kind: 'program', parameters: [] };
    this.#program = this.#open();
  }

  add(line: Line, tokens: Tokens): void {
    if (line.kind === 'begin') return this.#begin(line.head, tokens[0].line);
    const program = this.#program;
    const { body } = program;
    const [at, { end }] = [locateAll(tokens[0], lastOf(tokens)), lastOf(tokens)];
    const opensSequence = tokens.at(-1)?.kind === 'SEQUENCE' && tokens.at(-2)?.kind === 'BEGIN';
    if ('marker' in line) body.addMarker(line.marker);
    program.firstAt ??= at;
    switch (line.kind) {
      case 'header':
        program.header.push(line.statement);
        if (!program.pastHeader) return;
        return this.#error(
          at,
          'A header statement stands after other statements.',
          'Move it to the top of its program.',
        );
      case 'statement':
        if (line.statement.kind === 'invalid') program.mayLackBounds = true;
        else program.pastHeader = true;
        return body.add(line.statement, opensSequence);
      case 'else':
        if (body.addElse(line.action, end, opensSequence)) return;
        if (!body.followsInvalid()) this.#error(locate(tokens[0]), 'This `ELSE` follows no branch.', ELSE_HINT);
        return body.add(invalid(tokens), opensSequence);
      case 'endSequence':
        if (body.endSequence(end) || program.mayLackBounds) return;
        return this.#error(at, 'This `END SEQUENCE` ends no sequence.', 'A sequence starts with `BEGIN SEQUENCE;`.');
      case 'endProgram':
        if (!program.implicit) return this.#close();
        if (!program.mayLackBounds)
          this.#error(at, 'This ends no program.', 'A program starts with `BEGIN PROGRAM (NAME);`.');
        program.mayLackBounds = true;
        return;
      default:
        return line satisfies never;
    }
  }

  finish(): Program[] {
    if (this.#program.implicit && this.#programs.length === 0) this.#close();
    else this.#leave();
    return this.#programs.map((program) => (this.#brokenBetween ? { ...program, broken: true } : program));
  }

  #begin(head: ProgramHead, line: number): void {
    // An error in the `BEGIN` itself has been reported already, and belongs to the new program.
    const own =
      this.problems.list.length > this.#errorsBefore && (this.problems.list.at(-1)?.line ?? 0) >= line ? 1 : 0;
    this.#errorsBefore += own;
    this.#leave();
    this.#errorsBefore = this.problems.list.length - own;
    this.#program = this.#open(head);
  }

  /** Ends the open program, because the next one begins or the file ends. */
  #leave(): void {
    const { head, implicit, firstAt, mayLackBounds: adrift } = this.#program;
    if (!implicit) {
      if (!adrift) this.#error(head.at, `The program (${head.name}) never ends.`, 'End it with `END PROGRAM;`.');
      return this.#close();
    }
    if (firstAt && !adrift) {
      this.#error(firstAt, 'This statement stands outside the programs of its file.', OUTSIDE_HINT);
    }
    this.#brokenBetween ||= firstAt !== undefined || this.problems.list.length > this.#errorsBefore;
  }

  #open(head?: ProgramHead): OpenProgram {
    const body = new BodyBuilder(this.problems);
    return {
      head: head ?? this.#implicitHead,
      implicit: !head,
      header: [],
      body,
      pastHeader: false,
      mayLackBounds: false,
    };
  }

  #close(): void {
    const { head, implicit, header, body, mayLackBounds: adrift } = this.#program;
    if (!adrift) body.reportOpenSequence();
    const broken = adrift || this.problems.list.length > this.#errorsBefore;
    this.#programs.push({ ...head, implicit, header, body: body.statements, broken });
    this.#errorsBefore = this.problems.list.length;
    this.#program = this.#open();
  }

  #error(at: Location, message: string, hint: string): void {
    this.problems.add(syntaxError(at, message, hint));
  }
}

const ELSE_HINT =
  "It belongs right after `IF c, action;` or `VERIFY c, action;`. A check's own `ELSE` has no `;` before it.";
const OUTSIDE_HINT = 'Move it between a `BEGIN PROGRAM (NAME);` and its `END PROGRAM;`.';
