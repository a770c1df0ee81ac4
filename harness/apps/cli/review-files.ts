// Writes the FMEA and the fault trees that `goal campaign` is asked for.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import type { Command } from 'commander';
import { reviewOf } from '../../analysis/safety/fault-trees.ts';
import type { CampaignResult } from '../../campaign/result.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { Project } from '../../project/project.ts';
import { DRAWING_TITLE } from '../../report/safety/drawing.ts';
import { FORMATS, type Ending } from '../../report/safety/files.ts';
import { printable } from '../../report/terminal/colors.ts';
import { formatReview } from '../../report/terminal/safety.ts';
import type { Context } from './context.ts';
import { refuseSource, requireEnding, withDraft } from './output-file.ts';

export interface ReviewOptions {
  readonly fmea?: string;
  readonly faultTree?: string;
}

export function defineReviewOptions(command: Command): void {
  command
    .option('--fmea <file>', 'write the effect of each failure mode in each phase, as .csv or .xlsx')
    .option('--fault-tree <file>', 'write the fault trees, as Open-PSA .xml with a drawing beside it, or as .svg');
}

export class ReviewFiles {
  readonly #context: Context;
  readonly #files: readonly string[];

  private constructor(context: Context, files: readonly string[]) {
    this.#context = context;
    this.#files = files;
  }

  /** A campaign may take hours, so this refuses a file that it could not write before anything has run. */
  static async open(context: Context, project: Project, { fmea, faultTree }: ReviewOptions): Promise<ReviewFiles> {
    requireEnding('--fmea', fmea, ['.csv', '.xlsx']);
    requireEnding('--fault-tree', faultTree, ['.xml', '.svg']);
    if (fmea !== undefined) refuseSource(context.resolve(fmea), project, 'FMEA');
    const drawing = faultTree?.replace(/\.xml$/i, '.svg');
    const files = [...new Set([fmea, faultTree, drawing])].filter((file) => file !== undefined);
    for (const file of files) {
      const path = context.resolve(file);
      await withDraft(path, () => {});
      if (!existsSync(path)) continue;
      if (statSync(path).isDirectory()) throw new UsageError(`${file} is a folder.`, 'Name a file.');
      // The user did not name this file, so it may be a drawing of their own.
      if (
        file === drawing &&
        file !== faultTree &&
        !readFileSync(path, 'utf8').includes(`aria-label="${DRAWING_TITLE}`)
      )
        throw new UsageError(
          `The drawing of ${faultTree} would replace ${file}, which is some other picture.`,
          'Give the fault tree another name, or move that picture.',
        );
    }
    return new ReviewFiles(context, files);
  }

  /** It does not throw if a file cannot be written, because the findings must still be printed. */
  async write(result: CampaignResult, isFull: boolean) {
    const { colors } = this.#context;
    const review = reviewOf(result);
    const written: string[] = [];
    const problems: string[] = [];
    for (const file of this.#files) {
      const contents = await FORMATS[extname(file).toLowerCase() as Ending]({ ...result.coverage, review });
      try {
        await withDraft(this.#context.resolve(file), (draft) => {
          draft.write(contents);
          draft.commit();
        });
        written.push(file);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        problems.push(error.message);
      }
    }
    const notWritten = problems.join(' ') || undefined;
    const hasFigures = review.events.some(({ kind, probability }) => kind === 'mode' && probability !== null);
    const paragraphs = [
      (this.#files.length > 0 || (hasFigures && review.trees.length > 0)) && formatReview(review, isFull, colors),
      written.length > 0 && printable(`Wrote ${written.join(', ')}.`),
      notWritten && colors.red(printable(notWritten)),
    ];
    return { review, text: paragraphs.filter(Boolean).join('\n\n'), notWritten };
  }
}
