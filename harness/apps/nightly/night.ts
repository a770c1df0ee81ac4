// Runs one night from start to end.
import { join } from 'node:path';
import { countOf } from '../../core/words.ts';
import type { Project } from '../../project/project.ts';
import { REPORTS } from '../../project/listing.ts';
import { formatJUnit } from '../../report/junit.ts';
import { decide } from '../../analysis/readiness/decide.ts';
import type { Evidence } from '../../analysis/readiness/evidence.ts';
import { formatPage } from '../../report/readiness/page/page.ts';
import type { Readiness } from '../../analysis/readiness/readiness.ts';
import { reviewFilesOf } from '../../report/safety/files.ts';
import { gather, type NightOptions } from './gather.ts';
import { extendHistory, MAX_HISTORY_BYTES, readHistory, type ReadHistory } from './history.ts';
import { Workspace } from './workspace.ts';

const HISTORY = `${REPORTS}/history.json`;

/** Runs every test and campaign, decides, and publishes the report. If it throws, the last report still stands. */
export async function runNight(project: Project, options: NightOptions): Promise<Readiness> {
  const workspace = new Workspace(join(project.root!, REPORTS));
  try {
    const read = () => readHistory(workspace.history, join(workspace.latest, 'readiness.json'));
    const { evidence, allure } = await gather(project, options, workspace, read().history);
    // Another night may have ended meanwhile.
    const { history, unusable } = read();
    const readiness = decide(withHistory(evidence, { history, unusable }), history);

    workspace.write('index.html', formatPage(readiness));
    workspace.write('junit.xml', formatJUnit(readiness));
    workspace.write('readiness.json', `${JSON.stringify(readiness, null, 2)}\n`);
    for (const { path, contents } of reviewFilesOf(readiness.campaigns).flat()) workspace.write(path, await contents());
    if (unusable === 'damaged') workspace.setHistoryAside();
    const extended = extendHistory(
      history,
      { readiness, allure },
      { nights: options.nights, bytes: MAX_HISTORY_BYTES },
    );
    workspace.publish(unusable === 'newer' ? undefined : JSON.stringify(extended));
    return readiness;
  } finally {
    workspace.close();
  }
}

/** Without its history, a night cannot tell whether a finding of an earlier one is still open. */
function withHistory(evidence: Evidence, { history, unusable }: ReadHistory): Evidence {
  const recovered = countOf(history.standing.findings.length, 'open finding');
  const refusing = (message: string, cure: string): Evidence => ({
    ...evidence,
    infrastructureErrors: [...evidence.infrastructureErrors, { code: 'history-unusable', message, details: [cure] }],
  });
  switch (unusable) {
    case undefined:
      return evidence;
    case 'gone':
      return {
        ...evidence,
        notes: [...evidence.notes, `${HISTORY} is gone. It starts anew, with the ${recovered} of the last report.`],
      };
    case 'stale':
      return {
        ...evidence,
        notes: [
          ...evidence.notes,
          `${HISTORY} does not know the night of the last report, so it has been given that report's open findings.`,
        ],
      };
    case 'damaged':
      return refusing(
        `${HISTORY} is damaged, so a finding of an earlier night may be open and unknown. It is kept beside it, with .damaged after its name, and the history starts anew, with the ${recovered} that could be recovered.`,
        'Put an earlier copy of the file in its place, or look through the earlier reports for open findings. Then run the night again.',
      );
    case 'newer':
      return refusing(
        `${HISTORY} is from a later release, so the findings that it holds are unknown. It is left as it is.`,
        'Run the night with the release that wrote it.',
      );
  }
}
