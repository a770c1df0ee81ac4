// Makes the SimAPI's errors, and turns any error into its JSON-RPC form.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { ERROR_CODES, SimApiError, type ErrorData } from './protocol.ts';

const MAX_DIAGNOSTICS = 20;

export interface WireError {
  readonly code: number;
  readonly message: string;
  readonly data?: ErrorData | undefined;
}

export function refusal(kind: keyof typeof ERROR_CODES, message: string, hint?: string): SimApiError {
  return new SimApiError(ERROR_CODES[kind], message, hint === undefined ? undefined : { hint });
}

/** The message is that of the first error, with its place if that is in a file of the project. */
export function invalid(diagnostics: readonly Diagnostic[], ownFile?: string): SimApiError {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').slice(0, MAX_DIAGNOSTICS);
  const { file, line, message, hint } = errors[0]!;
  const place = file === ownFile ? '' : `${file}:${line}: `;
  return new SimApiError(ERROR_CODES.invalid, place + message, { hint, diagnostics: errors });
}

/** Quotes a client's text for a message, and shortens it if it is long. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}...` : text);
}

export function toWire(error: unknown): WireError {
  if (error instanceof SimApiError) return { code: error.code, message: error.message, data: error.data };
  const cause = error instanceof Error ? error.message : String(error);
  return { code: ERROR_CODES.internal, message: `The harness itself has failed: ${cause}` };
}
