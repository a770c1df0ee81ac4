// The categories into which Allure sorts failed tests, and the graphs that it draws.
import { Status } from 'allure-js-commons';
import type { Category } from 'allure-js-commons/sdk';

const category = (name: string, headline: string, description: string): Category => ({
  name,
  description,
  // Allure 2 must match the whole message, and Allure 3 takes no flags.
  messageRegex: `^(?:${headline}): [\\s\\S]*`,
  matchedStatuses: [Status.FAILED, Status.BROKEN],
});

/** A category is chosen by the first word of a failure's message. The gravest come first. */
export const CATEGORIES: readonly Category[] = [
  category('Hazard', 'HAZARD', 'An ALWAYS was violated.'),
  category('No-go', 'NOGO', 'A VERIFY failed.'),
  category('Scrub', 'SCRUB', 'The count was scrubbed, and the test did not expect that.'),
  category('Timeout', 'TIMEOUT|STOPPED', 'The run met its limit of simulated time or of wall time.'),
  category('Model error', 'ERROR|INVALID', 'A model or a procedure did not compile, or broke a rule while running.'),
  category('Unexpected go', 'GO', 'The run ended go, where the test expected it to stop.'),
  category('Nothing tested', 'NOT TESTED', 'The test made no check, or a failure that it scheduled never began.'),
];

/** Allure's other graphs need labels that a GOAL test does not have, such as epics and layers. */
export const CHARTS = {
  ofOneRun: [
    { type: 'currentStatus', title: 'Current status' },
    { type: 'testResultSeverities', title: 'Results by severity' },
    { type: 'durations', title: 'Wall time of the tests', groupBy: 'none' },
  ],
  ofHistory: [
    { type: 'statusDynamics', title: 'Status by night' },
    { type: 'durationDynamics', title: 'Wall time by night' },
  ],
};

/** Allure 2 reads the categories from the results, and Allure 3 only from a configuration like this. */
export const ALLURE_CONFIG = {
  name: 'GOAL tests',
  plugins: { awesome: { options: { charts: CHARTS.ofOneRun } } },
  categories: {
    rules: CATEGORIES.map(({ name, messageRegex, matchedStatuses }) => ({
      name,
      messageRegex,
      matchedStatuses,
      groupByMessage: false,
    })),
  },
};
