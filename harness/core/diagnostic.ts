// Defines errors and warnings about the user's files. The catalogue of them is in `diagnostics/`.
import type { Location } from './location.ts';

export type Severity = 'error' | 'warning';

export interface Diagnostic extends Location {
  readonly severity: Severity;
  readonly code: string;
  /** The cause. */
  readonly message: string;
  /** What to do about it. */
  readonly hint: string;
}

type Wording<Facts extends unknown[]> = (...facts: Facts) => readonly [message: string, hint: string];

/** An entry of the catalogue in `diagnostics/`. Call it to report one occurrence. */
export interface DiagnosticKind<Facts extends unknown[]> {
  (at: Location, ...facts: Facts): Diagnostic;
  readonly code: string;
  readonly severity: Severity;
  /** One sentence for the reference of diagnostics. */
  readonly about: string;
}

/** A name from the sources may be of any length, so messages and hints are clipped to this many characters. */
const MAX_WORDING = 2000;
const clip = (text: string) =>
  text.length > MAX_WORDING ? `${text.slice(0, MAX_WORDING / 2)}...${text.slice(-MAX_WORDING / 2)}` : text;

const kindOf =
  (severity: Severity) =>
  <Facts extends unknown[]>(code: string, about: string, wording: Wording<Facts>): DiagnosticKind<Facts> => {
    const report = ({ file, line, column, length }: Location, ...facts: Facts): Diagnostic => {
      const [message, hint] = wording(...facts);
      return {
        severity,
        code,
        file,
        line,
        column,
        ...(length === undefined ? {} : { length }),
        message: clip(message),
        hint: clip(hint),
      };
    };
    return Object.assign(report, { code, severity, about });
  };

export const defineError = kindOf('error');
export const defineWarning = kindOf('warning');

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}
