// The diagnostics of a program's header.
import { defineError, defineWarning } from '../../diagnostic.ts';
import { didYouMean } from '../../words.ts';

export const unknownPlant = defineError(
  'unknown-plant',
  'USE names a databank that no model has.',
  (name: string, suggestion: string | undefined, plants: string) => [
    `No model has the databank ${name}.`,
    didYouMean(
      suggestion && `(${suggestion})`,
      plants ? `The plants are ${plants}.` : `Add a model that starts DATABANK ${name};`,
    ),
  ],
);

export const noPlant = defineError('no-plant', 'A procedure is in a project that has no model.', (name: string) => [
  `The project has no plant for (${name}) to run against.`,
  'Add a *.model file that starts with DATABANK name; (under models/, if the project has that folder or procedures/).',
]);

export const whichPlant = defineError(
  'which-plant',
  'A program has no USE, and the project has several plants.',
  (name: string, plants: string, example: string) => [
    `(${name}) does not say which plant it runs against, and the project has several: ${plants}.`,
    `Start it with USE (${example}); or the like.`,
  ],
);

export const unknownLink = defineError(
  'unknown-link',
  'ATTACH names a controller that has no link file.',
  (name: string, suggestion: string | undefined) => [
    `There is no link (${name}): the project has no ${name.toLowerCase()}.link.json.`,
    didYouMean(suggestion && `(${suggestion})`, 'Add that file, with the command that starts the controller.'),
  ],
);

export const repeatedHeader = defineError(
  'repeated-header',
  'A header says one thing twice.',
  (what: string, line: number) => [`${what} is already stated, on line ${line}.`, 'Keep one of them.'],
);

export const headerNotConstant = defineError(
  'header-not-constant',
  'A value in a header reads a variable or a local.',
  (written: string) => [
    `A header is read before the run starts, so it cannot depend on ${written}.`,
    'Write the value itself.',
  ],
);

export const headerOutOfRange = defineError(
  'header-out-of-range',
  'CYCLE, TIME LIMIT, AFTERMATH, TOLERATE or RUNS has a value that it cannot have.',
  (written: string, rule: string) => [`${written} is out of range.`, rule],
);

export const anyWithoutRange = defineError(
  'any-without-range',
  'TO ANY is used on a continuous variable with no low and high in the databank.',
  (name: string) => [
    `TO ANY needs the range of <${name}>, but the databank does not give its low and high.`,
    'Fill in those two columns, or write TO a THRU b.',
  ],
);

export const notACampaign = defineError(
  'not-a-campaign',
  'TOLERATE, RUNS or ACCEPT stands in a header with no MAY FAIL or MAY VARY.',
  (word: string) => [
    `${word} has no effect, because this header has no MAY FAIL or MAY VARY.`,
    'Say what may fail, or remove the statement.',
  ],
);

export const failuresNotPerformed = defineError(
  'campaign-not-performed',
  'A campaign header stands in a subroutine, or in a program with parameters, that no campaign performs.',
  (word: string, name: string) => [
    `This ${word} would never take effect, because no campaign performs (${name}).`,
    `Perform (${name}) from a test, which then takes this header as its own, or remove the statement.`,
  ],
);

export const campaignInText = defineError(
  'campaign-in-text',
  'The text that is given to `runText` has a `MAY FAIL` or a `MAY VARY`.',
  () => [
    'runText makes one run, so this would never be tried.',
    'Keep the campaign in a *.test.goal file, or write FAIL for the one failure that you mean.',
  ],
);

export const variesComputed = defineError(
  'varies-computed',
  'MAY VARY names a variable that the model overwrites.',
  (name: string) => [
    `The model computes <${name}>, so it would overwrite each value that is drawn, and every run would be the same.`,
    `Vary a variable that <${name}> is computed from, or write MAY FAIL <${name}> TO a THRU b to hold it at a value.`,
  ],
);

export const nothingJudged = defineWarning(
  'no-always-or-finally',
  'A campaign or an EXPECT SCRUB test has neither ALWAYS nor FINALLY.',
  (what: string) => [
    `This ${what} has no ALWAYS or FINALLY, so a scrub passes whatever state it leaves the plant in.`,
    'State what must never happen with ALWAYS, and the safe end state with FINALLY VERIFY.',
  ],
);

export const noNoise = defineError('no-noise', 'MAY VARY NOISE stands in a test that has no noise.', () => [
  'There is no noise to vary: the plant has no NOISE, and nothing here fails NOISY.',
  'Add NOISE(sigma) to a CMOD, use a NOISY_SENSOR, or write FAIL <V> NOISY sigma.',
]);
