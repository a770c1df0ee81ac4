// Reads and writes `withdrawn-findings.json`. It is kept with the sources and not in the history, so that a withdrawal
// is reviewed as an edit is, and reaches a night that runs on another machine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../../../formats/text.ts';
import { UsageError } from '../../../core/usage-error.ts';
import type { Withdrawal } from '../../../analysis/readiness/evidence.ts';

export const WITHDRAWALS = 'withdrawn-findings.json';

const words = z.string().trim().min(1);
const FORMAT = z.object({
  version: z.literal(1),
  withdrawals: z.array(z.object({ id: words, finding: z.string(), by: words, at: z.iso.datetime(), why: words })),
});

export function readWithdrawals(root: string): Withdrawal[] {
  const path = join(root, WITHDRAWALS);
  if (!existsSync(path)) return [];
  try {
    return FORMAT.parse(JSON.parse(readTextFile(path))).withdrawals;
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ')
        : (error as Error).message;
    throw new UsageError(
      `${WITHDRAWALS} cannot be read: ${cause}`,
      'Restore it from version control. `goal withdraw` writes it.',
    );
  }
}

export function formatWithdrawals(withdrawals: readonly Withdrawal[]): string {
  return `${JSON.stringify({ version: 1, withdrawals }, null, 2)}\n`;
}
