// Lists the files of a safety review, and makes their contents.
import type { ReviewedCampaign } from '../../analysis/safety/fmea.ts';
import { Identifiers } from '../../analysis/safety/identifiers.ts';
import { csvOf, workbookOf } from '../../formats/table/write.ts';
import { drawReview } from './drawing.ts';
import { formatOpenPsa } from './open-psa.ts';
import { fmeaSheet, reviewSheets } from './sheets.ts';

type Contents = string | Promise<Uint8Array>;

export const FORMATS = {
  '.csv': (campaign) => csvOf(fmeaSheet(campaign)),
  '.xlsx': (campaign) => workbookOf(reviewSheets(campaign)),
  '.xml': ({ review }) => formatOpenPsa(review),
  '.svg': ({ review }) => drawReview(review),
} as const satisfies Record<string, (campaign: ReviewedCampaign) => Contents>;

export type Ending = keyof typeof FORMATS;

const NAMES: Readonly<Record<Ending, string>> = {
  '.csv': 'fmea',
  '.xlsx': 'fmea',
  '.xml': 'fault-tree',
  '.svg': 'fault-tree',
};

export interface ReviewFile {
  readonly ending: Ending;
  /** It is relative to the report's folder. */
  readonly path: string;
  readonly contents: () => Contents;
}

/** Gives the files that a night writes for each of its campaigns. */
export function reviewFilesOf(campaigns: readonly ReviewedCampaign[]): ReviewFile[][] {
  const stems = new Identifiers();
  return campaigns.map((campaign) => {
    const stem = stems.of(campaign.review.program).toLowerCase();
    return (Object.keys(FORMATS) as Ending[]).map((ending) => ({
      ending,
      path: `safety/${stem}-${NAMES[ending]}${ending}`,
      contents: () => FORMATS[ending](campaign),
    }));
  });
}
