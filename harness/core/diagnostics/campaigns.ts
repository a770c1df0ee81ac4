// The diagnostics of campaigns.
import { defineError, defineWarning } from '../diagnostic.ts';
import { countOf, grouped } from '../words.ts';

export const acceptUnused = defineWarning(
  'accept-unused',
  'An ACCEPT matched no finding of its campaign.',
  (tag: string) => [
    `This ACCEPT matched nothing: no finding shrank to failures of just its variables, at a check tagged [${tag}]`,
    'Remove it if the risk is gone. If it is not, the campaign needs more runs to find it.',
  ],
);

export const replayDiffers = defineWarning(
  'replay-differs',
  'The replay of a finding did not end as the finding did.',
  (name: string) => [
    `The replay (${name}) did not repeat its finding`,
    "A replay performs the campaign's program, so give that a name that no other program has. An attached controller must act the same in every run.",
  ],
);

export const modesNotTried = defineError(
  'modes-not-tried',
  'A campaign ended, and one of its failure modes never began.',
  (count: number, first: string, endsAt: number | undefined, runs: number) => [
    `${count === 1 ? 'One failure mode was' : `${count} failure modes were`} never tried${count === 1 ? ':' : ', such as'} ${first}. The campaign has not shown that the procedure survives ${count === 1 ? 'it' : 'them'}`,
    endsAt === undefined
      ? `Allow at least ${runs} runs, and see that each AT comes before the run ends.`
      : `The run ends at ${endsAt} SEC, before this failure may begin. Give it an earlier AT.`,
  ],
);

export const faultsNotTried = defineError(
  'faults-not-tried',
  'A campaign tolerates more faults than any of its runs had.',
  (tolerated: number, most: number, possible: number, runs: number) => [
    `The campaign claims to tolerate ${tolerated} faults, but no run had more than ${most}`,
    possible < tolerated
      ? `Each fault of a run is on another variable, and only ${possible} may fail. Add failure modes, or write TOLERATE ${possible}.`
      : `Allow at least ${runs} runs, and see that the ATs let ${tolerated} failures begin before the run ends.`,
  ],
);

export const neverVaried = defineError('never-varied', 'A campaign with MAY VARY made only its fault-free run.', () => [
  'No run drew a value for this MAY VARY, since the only run was the fault-free one',
  'Allow more runs.',
]);

export const scrubNotJudged = defineError(
  'scrub-not-judged',
  'A run of a campaign scrubbed with no ALWAYS and no FINALLY in force.',
  () => [
    'A run ended at this SCRUB with no ALWAYS or FINALLY in force, so it would have passed whatever state it left the plant in',
    'Before the procedure starts, state what must never happen with ALWAYS, or the safe end state with FINALLY VERIFY.',
  ],
);

export const goNotJudged = defineError(
  'go-not-judged',
  'A run of a campaign went round a check and ended go, with no ALWAYS and no FINALLY in force.',
  (text: string) => [
    `A run ended go without making ${text} where the fault-free run does, and with no ALWAYS or FINALLY in force. It would have passed whatever state it left the plant in`,
    'Put FINALLY before the check, or state what must never happen with ALWAYS.',
  ],
);

export const stepNeverAsked = defineError(
  'step-never-asked',
  'A campaign has slips of an operator step that none of its runs asked.',
  (step: string) => [
    `No run with a slip of ${step} asked that step, so the campaign has not shown that the procedure survives one`,
    'Add a failure mode that leads to the step, with TOLERATE 2 FAULTS and enough runs. Or leave it out with EXCEPT.',
  ],
);

export const nothingToTry = defineError('nothing-to-try', 'A campaign has nothing to fail or to vary.', () => [
  'This campaign has nothing to fail or to vary, since its range of OPERATOR TAKES applies to no step',
  'Perform a program that has operator steps, and give the range two different ends.',
]);

export const neverRanInCampaign = defineError(
  'never-ran',
  'A campaign states a check or a failure that none of its runs reached.',
  (text: string) => [
    `${text} never ran in any run, so the campaign would have passed without it`,
    'Add a failure mode that leads to it, allow more runs, or remove it.',
  ],
);

export const nothingJudgedInCampaign = defineError(
  'nothing-judged',
  'A campaign has no ALWAYS, no FINALLY, and no VERIFY of its own that its failures cannot fool.',
  () => [
    'Nothing judges the plant in this campaign, so a failure that the procedure does not notice would pass, whatever harm it did',
    'State what must never happen with ALWAYS, and the safe end state with FINALLY VERIFY.',
  ],
);

export const judgesDerived = defineError(
  'judges-failed-sensor',
  'ALWAYS or FINALLY reads a signal that the model computes from a sensor which may fail.',
  (name: string, sensor: string) => [
    `<${name}> is computed from <${sensor}>, so a failure of that sensor can hide the hazard from this check, with ACTUAL or without`,
    `Check the physical variable behind it. If <${name}> is itself a part of the plant, give it the role physical. Write SEEN <${name}> if the signal is what you mean.`,
  ],
);

export const variedOverwritten = defineError(
  'varied-overwritten',
  'A program sets a variable of MAY VARY with its first command, before the value has had any effect.',
  (name: string) => [
    `The program sets <${name}> at its start, which overwrites each value that is drawn`,
    `Remove that command, and give <${name}> its usual value in the databank.`,
  ],
);

export const alwaysScrubs = defineError('never-goes', 'Every run of a campaign that may end go was scrubbed.', () => [
  'No run ended go, not even the fault-free one, so the rest of the procedure was never tried',
  'Mend the cause of the scrub. If the scrub is what the campaign is about, write EXPECT SCRUB.',
]);

export const planTooLarge = defineError(
  'plan-too-large',
  "A campaign's plan has more cells than a sweep takes.",
  (cells: number, most: number, sizes: { modes: number; moments: number; dispersions: number; tolerate: number }) => [
    `The plan has ${grouped(cells)} cells, and a sweep takes at most ${grouped(most)}. It has ${countOf(sizes.modes, 'failure mode')} at ${countOf(sizes.moments, 'moment')}${sizes.dispersions > 0 ? `, at each end of ${countOf(sizes.dispersions, 'dispersion')}` : ''}${sizes.tolerate > 1 ? ', and every pair of modes' : ''}`,
    `Split the modes among several campaigns, narrow them with AT, or start from a later phase of the procedure.${sizes.dispersions > 0 ? ' Each MAY VARY adds twice the plan of the initial values.' : ''}`,
  ],
);
