// Finds campaign headers in programs that no campaign performs.
import { failuresNotPerformed } from '../../../core/diagnostics/procedures.ts';
import type { Program } from '../../syntax/tree.ts';
import { definitionsIn, isRunnable, type Definition } from '../directory.ts';
import type { CheckSession } from '../session.ts';
import { campaignDefinitions, isCampaign } from './performed.ts';
import { writtenProgram } from '../cases.ts';

const KEYWORDS = {
  mayFail: 'MAY FAIL',
  maySlip: 'MAY FAIL OPERATOR',
  mayVary: 'MAY VARY',
  mayVaryNoise: 'MAY VARY',
  tolerate: 'TOLERATE',
  runs: 'RUNS',
  accept: 'ACCEPT',
};

/** Reports the campaign headers that would never count: those of programs that are only performed, and not by a campaign. */
export function checkUnperformed(session: CheckSession, definitions: readonly Definition[]): void {
  let performed: ReadonlySet<Program> | undefined;
  for (const { program } of definitions) {
    if (program.broken) continue;
    for (const { kind, at } of program.header) {
      const keyword = Object.entries(KEYWORDS).find(([key]) => key === kind)?.[1];
      if (keyword && !(performed ??= performedByCampaigns(session)).has(writtenProgram(program)))
        session.report(failuresNotPerformed(at, keyword, program.name));
    }
  }
}

function performedByCampaigns({ sources, calls }: CheckSession): Set<Program> {
  const roots = sources
    .goalFiles()
    .flatMap(definitionsIn)
    .filter(({ program }) => isRunnable(program));
  const campaigns = roots.map((root) => campaignDefinitions(calls, root)).filter(isCampaign);
  return new Set(campaigns.flat().map(({ program }) => writtenProgram(program)));
}
