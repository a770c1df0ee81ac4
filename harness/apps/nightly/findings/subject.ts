// A campaign, as it is or as it was, made ready to replay findings on tonight's procedures and models.
import { targetText } from '../../../core/slips.ts';
import { closest } from 'fastest-levenshtein';
import { runInTime, runProgram } from '../../../run/run.ts';
import { timeLimitOf } from '../../../campaign/time-limit.ts';
import { replayText } from '../../../campaign/replay.ts';
import type { Outcome } from '../../../executive/record.ts';
import type { Project } from '../../../project/project.ts';
import { SourceFile } from '../../../project/source-file.ts';
import { goalTree } from '../../../project/trees.ts';
import type { Risk } from '../../../analysis/readiness/evidence.ts';
import { digestOf, WrittenCampaign } from '../../../analysis/readiness/origin.ts';
import type { RecordedCampaign, RecordedCheck } from '../../../analysis/readiness/readiness.ts';
import { Statements } from '../../../analysis/readiness/statements.ts';

/** No file has this path. The campaign is copied into it, so its name means the copy whatever else has that name. */
const FILE = '(replay).test.goal';
const HEADER = /^(USE|CYCLE|ATTACH|TIME LIMIT|AFTERMATH|EXPECT) /;

/** The sources cannot be run as they are. */
export class Unrunnable extends Error {}

export interface Replay {
  readonly header: readonly string[];
  readonly risks: readonly Risk[];
  readonly statements: readonly string[];
}

/** The header of a replay that the harness wrote, which has one statement on each line. */
export function headerOf(replay: string): string[] {
  return replay.split('\n').filter((line) => HEADER.test(line));
}

export function programsRunIn({ statements, coverage }: Outcome): string[] {
  return [...new Set(statements.filter(({ id }) => coverage.reached[id]).map(({ routine }) => routine))];
}

export class Subject {
  readonly #project: Project;
  readonly #name: string;
  readonly #text: string;
  /** Milliseconds of wall time for one run. */
  readonly #timeout: number;
  /** Checks that each replay makes itself. */
  readonly #checks: readonly string[];
  #faultFree: Promise<Outcome> | undefined;

  private constructor(project: Project, name: string, text: string, timeout: number, checks: readonly string[] = []) {
    this.#project = project;
    this.#name = name;
    this.#text = text;
    this.#timeout = timeout;
    this.#checks = checks;
  }

  static of(project: Project, { programs }: RecordedCampaign, timeout: number): Subject {
    return new Subject(project, programs[0]!.name, programs.map(({ text }) => text).join(''), timeout);
  }

  /** The names of the programs that its fault-free run comes to. */
  async programsRun(): Promise<string[]> {
    return programsRunIn(await this.#runFaultFree());
  }

  /** A copy whose replays also make this check themselves. */
  withExtraCheck(statement: string): Subject {
    return new Subject(this.#project, this.#name, this.#text, this.#timeout, [...this.#checks, `${statement};`]);
  }

  /** The header that a replay would be given tonight. */
  async header(isFaultFree: boolean): Promise<string[]> {
    const prepared = this.#prepare(this.#text);
    const timeLimit = isFaultFree
      ? undefined
      : timeLimitOf(prepared.checked, prepared.timebase, (await this.#runFaultFree()).time);
    return headerOf(replayText(prepared.checked, this.#name, [], timeLimit));
  }

  replay(replay: Replay): Promise<Outcome> {
    return this.#run(this.#textOf(replay));
  }

  /** Replays under one noise seed after another. It stops at the first that fails, or after the wall time of one run. */
  async replayUnder(seeds: readonly number[], replay: Replay): Promise<{ passed: number; failing?: number }> {
    const prepared = this.#prepare(this.#textOf(replay));
    const deadline = performance.now() + this.#timeout;
    for (const [passed, noiseSeed] of seeds.entries()) {
      if (performance.now() > deadline) return { passed };
      const outcome = await runProgram(prepared, { isTest: true, timeout: this.#timeout, noiseSeed });
      if (!outcome.passed) return { passed, failing: noiseSeed };
    }
    return { passed: seeds.length };
  }

  #textOf({ header, risks, statements }: Replay): string {
    const accepts = risks.map(
      ({ variables, tag }) => `ACCEPT ${variables.map(targetText).join(', ')} FOR [${tag}] TEXT(Accepted);`,
    );
    const lines = [...header, ...accepts, ...statements, ...this.#checks, `PERFORM PROGRAM (${this.#name});`];
    return `BEGIN PROGRAM (${this.#name} WITH ALL FAILED);\n${lines.join('\n')}\nEND PROGRAM;\n${this.#text}`;
  }

  /**
   * Gives this campaign if it still has the check as it was. Otherwise it gives a copy with the check put back, or
   * undefined if there is no place for it.
   */
  withCheck(check: RecordedCheck): Subject | undefined {
    const file = goalTree(SourceFile.inMemory(FILE, this.#text));
    const programs = this.#project.performedBy(file.programs.slice(0, 1).map((program) => ({ file, program })));
    const written = new WrittenCampaign(programs, new Statements([...new Set(programs.map((each) => each.file))]));
    const kind = /^ALWAYS/i.test(check.text) ? 'always' : 'verify';
    const peers = written
      .ofKind(kind)
      .filter((each) => check.setting === null || written.settingOf(each) === check.setting);
    const copies = check.peers.filter((each) => each === digestOf(check.text)).length;
    if (peers.filter((each) => written.wordingOf(each) === check.text).length >= Math.max(1, copies)) return this;

    // The check that has taken its place stands where it stood, and was not there before.
    const fresh =
      check.setting === null ? [] : peers.filter((each) => !check.peers.includes(digestOf(written.wordingOf(each))));
    const nearest =
      fresh.length > 0 &&
      closest(
        check.text,
        fresh.map(({ text }) => text),
      );
    const successor = fresh.find(({ text }) => text === nearest);
    if (!successor) return check.alone === null ? undefined : this.withExtraCheck(check.alone);

    const { at, start, end, fullEnd } = successor.statement;
    const last = written.wordingOf(successor) === successor.text ? end : fullEnd;
    const restored = (text: string) => text.slice(0, start) + check.text + text.slice(last);
    if (at.file === FILE) return new Subject(this.#project, this.#name, restored(this.#text), this.#timeout);
    const project = this.#project.with({ [at.file]: restored(this.#project.goalFile(at.file)!.text) });
    return new Subject(project, this.#name, this.#text, this.#timeout);
  }

  #runFaultFree(): Promise<Outcome> {
    return (this.#faultFree ??= this.#run(this.#text));
  }

  #prepare(text: string) {
    const { program, diagnostics } = this.#project.prepare({ text, file: FILE });
    if (!program) throw new Unrunnable(diagnostics.find(({ severity }) => severity === 'error')?.message);
    return program;
  }

  async #run(text: string): Promise<Outcome> {
    return runInTime(this.#prepare(text), { isTest: true, timeout: this.#timeout });
  }
}
