// The result of reading a file as text, which plain files and workbooks share.
import type { Diagnostic } from '../core/diagnostic.ts';

export interface Decoded {
  /** Every line ends in `\n`. The text is empty if there is an error. */
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}
