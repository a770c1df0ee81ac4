// Writes the as-run log that `goal run` is asked for. It listens to the run itself, since one on hardware cannot be made
// again.
import { statSync } from 'node:fs';
import { AsRunRecorder } from '../../analysis/paper/as-run.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { Outcome, RunEvent } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { AtomicFile } from '../../formats/atomic-write.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import type { Project } from '../../project/project.ts';
import { CSV_HEADING, csvOfEnding, csvOfEntry, formatAsRun } from '../../report/paper/as-run.ts';
import { explainWriteError, openDraft, refuseSource, requireEnding } from './output-file.ts';

export class AsRunFile {
  readonly #path: string;
  readonly #isCsv: boolean;
  readonly #project: Project;
  readonly #program: CheckedProgram;
  #draft: AtomicFile | undefined;
  #recorder: AsRunRecorder | undefined;
  /** A full disk must not stop a run halfway, so its error waits for the end. */
  #error: unknown;

  /** Refuses a file that it could not write, before anything has run. */
  constructor(path: string, project: Project, program: CheckedProgram) {
    requireEnding('--as-run', path, ['.html', '.htm', '.csv']);
    refuseSource(path, project, 'log');
    openDraft(path).discard();
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(`${path} is a folder.`, 'Name a file.');
    this.#path = path;
    this.#isCsv = /\.csv$/i.test(path);
    this.#project = project;
    this.#program = program;
  }

  listenTo(simulation: Simulation): void {
    this.#draft = openDraft(this.#path);
    this.#recorder = new AsRunRecorder(this.#project, this.#program, simulation);
    if (!this.#isCsv) return;
    this.#write(CSV_HEADING);
    this.#recorder.onEntry = (entry) => this.#write(csvOfEntry(entry));
  }

  readonly onEvent = (event: RunEvent): void => this.#recorder?.take(event);

  /** `setting` says what the procedure ran against, if that was no simulation. */
  finish(outcome: Outcome, setting?: string): void {
    const log = this.#recorder!.finish(outcome, setting);
    this.#write(this.#isCsv ? csvOfEnding(log) : formatAsRun(log));
    try {
      if (this.#error) throw explainWriteError(this.#path, this.#error);
      this.#draft!.commit();
    } catch (error) {
      throw explainWriteError(this.#path, error);
    } finally {
      this.#draft!.discard();
    }
  }

  #write(text: string): void {
    try {
      if (!this.#error) this.#draft!.write(text);
    } catch (error) {
      this.#error = error;
    }
  }
}
