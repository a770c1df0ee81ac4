// The parsing phase: it turns the text of a model file into a syntax tree.
import { syntaxError } from '../../core/diagnostics/syntax.ts';
import type { Location, Source } from '../../core/location.ts';
import type { Tokens } from '../../core/syntax/grammar/grammar.ts';
import { isWord, present } from '../../core/syntax/grammar/rules.ts';
import { readStatements } from '../../core/syntax/grammar/statements.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { locate, nameOf, type Token } from '../../core/syntax/text/token.ts';
import { segmentHead, type Line } from './grammar.ts';
import { isSegmentDirective, modelLanguage } from './language.ts';
import type { Copy, Dim, Fail, Init, ModelFile, Name, Segment, Statement, System } from './tree.ts';

/** A syntax error never throws. It costs its own statement, and the rest of the file is still read. */
export function parseModel(source: Source): ModelFile {
  const file = new ModelBuilder();
  readStatements(source, modelLanguage, file.problems, (line, tokens) => file.add(line ?? salvage(tokens), tokens[0]));
  return file.finish(source.file);
}

/** Gives what a statement with a syntax error still says about the structure of its file. */
function salvage([first, second, third]: Tokens): Line | undefined {
  const name = second && isWord(second.kind) ? nameOf(second) : undefined;
  if (first.kind === 'DATABANK' && name) return { kind: 'databank', name };
  if (first.kind === ':SYS' && name) return { kind: 'system', name, parameters: third?.kind === '(' ? [] : undefined };
  if (first.kind === ':SYSEND' || first.kind === ':SYSE') return { kind: 'end' };
  return isSegmentDirective(first.kind) ? { kind: 'segment', head: segmentHead(first) } : undefined;
}

interface OpenSystem extends System {
  readonly inits: Init[];
  readonly copies: Copy[];
  readonly arrays: Dim[];
  readonly failures: Fail[];
  readonly segments: Segment[];
  bodySize: number;
  broken: boolean;
}

/** Puts statements in their segments and systems. */
class ModelBuilder {
  readonly problems = new Problems();
  readonly #systems: System[] = [];
  #databank: Extract<Line, { kind: 'databank' }> | undefined;
  #system: OpenSystem | undefined;
  #statements: Statement[] | undefined;
  #errorsSeen = 0;
  /** A syntax error may have cost a header, so the statements after it are not reported for lacking one. */
  #mayLackHeader = false;

  add(line: Line | undefined, first: Token): void {
    if (line) this.#place(line, first);
    else this.#mayLackHeader = true;
    if (this.problems.list.length > this.#errorsSeen && this.#system) this.#system.broken = true;
    this.#errorsSeen = this.problems.list.length;
  }

  finish(file: string): ModelFile {
    this.#reportOpenSystem();
    if (this.#databank && this.#systems.length === 0 && this.problems.list.length === 0) {
      this.#error(this.#databank.name.at, 'This file holds no system.', 'Add one, from `:SYS name;` to `:SYSEND;`.');
    }
    const diagnostics = this.problems.inOrder();
    const header = { ...present('databank', this.#databank?.name), ...present('cycle', this.#databank?.cycle) };
    return { file, ...header, systems: this.#systems, broken: diagnostics.length > 0, diagnostics };
  }

  #place(line: Line, first: Token): void {
    if (line.kind === 'databank') {
      if (this.#databank || this.#systems.length > 0) {
        this.#error(
          locate(first),
          '`DATABANK` stands once, at the top of the file.',
          'Give each plant files of its own.',
        );
      }
      this.#databank ??= line;
      return;
    }
    if (line.kind === 'system') return this.#open(line.name, line.parameters);
    const system = this.#system;
    if (!system) return this.#stray(first, 'outside a system', 'A system runs from `:SYS name;` to `:SYSEND;`.');
    switch (line.kind) {
      case 'end':
        [this.#system, this.#statements, this.#mayLackHeader] = [undefined, undefined, false];
        return;
      case 'init':
        return this.#declare(system.inits, line.init, first);
      case 'copy':
        return this.#declare(system.copies, line.copy, first);
      case 'dim':
        return this.#declare(system.arrays, line.dim, first);
      case 'fail':
        return this.#declare(system.failures, line.fail, first);
      case 'segment':
        system.segments.push({ ...line.head, statements: (this.#statements = []) });
        break;
      case 'assign':
      case 'relay':
      case 'call':
      case 'dif':
      case 'jump':
      case 'label':
        if (this.#statements) this.#statements.push(line);
        else this.#stray(first, 'outside a segment', 'Start one before it, with `:BMOD`, `:CMOD` or `:DMOD`.');
        break;
      default:
        line satisfies never;
    }
    system.bodySize++;
  }

  #open({ name, at }: Name, parameters: System['parameters']): void {
    this.#reportOpenSystem();
    if (!this.#databank && this.#systems.length === 0 && !this.#mayLackHeader) {
      this.#error(at, 'This file does not name its databank.', 'Start it with `DATABANK name;`.');
    }
    const contents = { inits: [], copies: [], arrays: [], failures: [], segments: [], bodySize: 0 };
    this.#system = { name, at, ...present('parameters', parameters), ...contents, broken: false };
    this.#systems.push(this.#system);
    [this.#statements, this.#mayLackHeader] = [undefined, false];
  }

  #declare<T>(declarations: T[], declaration: T, first: Token): void {
    declarations.push(declaration);
    if (!this.#statements) return;
    this.#error(
      locate(first),
      `\`${first.value}\` stands after a segment.`,
      'Move it above the first segment of its system.',
    );
  }

  #reportOpenSystem(): void {
    if (!this.#system) return;
    if (!this.#mayLackHeader)
      this.#error(this.#system.at, `The system ${this.#system.name} never ends.`, 'End it with `:SYSEND;`.');
    this.#system.broken = true;
    this.#errorsSeen = this.problems.list.length;
  }

  #stray(first: Token, where: string, hint: string): void {
    if (!this.#mayLackHeader) this.#error(locate(first), `This statement stands ${where}.`, hint);
    this.#mayLackHeader = true;
  }

  #error(at: Location, message: string, hint: string): void {
    this.problems.add(syntaxError(at, message, hint));
  }
}
