// Starts a campaign of a loaded project.
import { conductCampaign, type CampaignOptions } from './campaign.ts';
import type { CampaignResult } from './result.ts';
import type { TrialSettings } from './trial.ts';
import type { TrialRunner } from './trial-runner.ts';
import type { Prepared } from '../project/prepared.ts';
import type { Project } from '../project/project.ts';
import { TrialServer } from './trial-server.ts';

export interface RunCampaignOptions
  extends CampaignOptions, Pick<TrialSettings, 'runTimeout' | 'checkpoints' | 'pruning'> {
  /** By default, the runs are made in this thread. */
  readonly runner?: TrialRunner | undefined;
}

/** Gives what a worker needs in order to find and run the campaign's program. */
export function trialSettingsOf(
  { checked }: Prepared,
  { runTimeout, checkpoints, pruning }: RunCampaignOptions = {},
): TrialSettings {
  return { file: checked.at.file, program: checked.name, runTimeout, checkpoints, pruning };
}

/** Runs `prepared`, which must be a campaign of `project`. */
export function runCampaign(
  project: Project,
  prepared: Prepared,
  options: RunCampaignOptions = {},
): Promise<CampaignResult> {
  const { checked: program, plant, timebase } = prepared;
  const runner = options.runner ?? new TrialServer(project, trialSettingsOf(prepared, options), prepared);
  return conductCampaign({ program, plant: plant.checked()!, timebase }, runner, options);
}
