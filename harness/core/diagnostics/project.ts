// The diagnostics of a project's files and folders.
import { defineError, defineWarning } from '../diagnostic.ts';
import { MAX_ERRORS_PER_FILE, MAX_SOURCE_BYTES } from '../limits.ts';
import { didYouMean } from '../words.ts';

const megabytes = (bytes: number) => `${Math.ceil((bytes / 2 ** 20) * 10) / 10} MB`;

export const unreadable = defineError(
  'unreadable',
  'A source file, or a folder that may hold sources, cannot be read.',
  (what: 'file' | 'folder', cause: string) => [
    `This ${what} cannot be read: ${cause}.`,
    'Make it readable or take it out of the project. Nothing that may depend on it runs without it.',
  ],
);

export const fileTooLarge = defineError(
  'file-too-large',
  'A source file is past the size limit.',
  (bytes: number, limit: number = MAX_SOURCE_BYTES) => [
    `This file has ${megabytes(bytes)}, and the limit for one source file is ${megabytes(limit)}.`,
    'Split it into several files.',
  ],
);

export const ambiguousFile = defineError(
  'ambiguous-file',
  'The project has two files for one databank, or two lists of requirements.',
  (what: string, other: string) => [
    `This file and ${other} are both ${what}.`,
    'Keep one, and rename the other or move it out of the project.',
  ],
);

export const noSuchFile = defineError(
  'no-such-file',
  'The file to be run is not a GOAL file of the project.',
  (nearest: string | undefined) => [
    'The project has no such GOAL file.',
    didYouMean(nearest, 'Give the path of a *.goal file. `goal list tests` shows the tests.'),
  ],
);

export const noSources = defineError('no-sources', 'The project has no model and no procedure.', () => [
  'There is no *.model or *.goal file here.',
  'Sources are sought under models/ and procedures/ or, with neither, in the whole folder. Name another with --project.',
]);

export const tooManyErrors = defineError(
  'too-many-errors',
  `A file has more than ${MAX_ERRORS_PER_FILE} errors, and the rest are only counted.`,
  (count: number) => [
    `${count} more ${count === 1 ? 'error' : 'errors'} in this file, past the limit of ${MAX_ERRORS_PER_FILE} that are listed.`,
    'Fix the first ones, which often cause the others, and check again.',
  ],
);

export const outOfMemory = defineError(
  'out-of-memory',
  'The sources are within their limits, but need more memory than the JavaScript engine has been given.',
  (heap: number) => [
    `The project does not fit in the limit of ${heap} MB of memory (the JavaScript heap), which ran short here.`,
    `Allow more, as with NODE_OPTIONS=--max-old-space-size=${heap * 2} (Deno: DENO_V8_FLAGS), or make the project smaller.`,
  ],
);

const HOLLOW = 'so the project would pass without it';

export const testHidden = defineError(
  'test-passed-over',
  'A test is in a folder that is passed over, and that is no project of its own.',
  (hiddenBy: string) => [
    `This test is never run, because ${hiddenBy} is passed over, ${HOLLOW}.`,
    'Move it to procedures/, under a name that does not start with a dot. If it is no longer wanted, delete it.',
  ],
);

export const testAmongModels = defineError(
  'test-among-models',
  'A test is in a folder that has models of its own, and cannot be run with them.',
  (folder: string, error: string) => [
    `This test is never run, ${HOLLOW}. ${folder}/ is passed over because it has models of its own, but the test does not fit those: ${error}`,
    `Move the test to procedures/, or the models to models/. If ${folder}/ is a project of its own, mend what \`goal check --project ${folder}\` reports.`,
  ],
);

export const testMisnamed = defineError(
  'test-misnamed',
  'A file is named like a test, but not `*.test.goal`, and no test performs it.',
  (name: string) => [
    `This is named like a test, but only *.test.goal files are tests and none performs it, ${HOLLOW}.`,
    `Rename the file to ${name}. If it is a procedure, PERFORM it from a test.`,
  ],
);

export const programNotRun = defineError(
  'program-not-run',
  'A program has `EXPECT`, `MAY FAIL` or `MAY VARY`, and no test runs it.',
  (program: string, keyword: string, fileName: string | undefined) => [
    `(${program}) has ${keyword} as a test does, but no test runs it, ${HOLLOW}.`,
    fileName
      ? `Move it to a file named like ${fileName}, or PERFORM it from a test.`
      : 'A test is a PROGRAM without parameters in a *.test.goal file. Make it one, or PERFORM it from one.',
  ],
);

export const expectNotJudged = defineError(
  'expect-not-judged',
  'A program that is no test has an `EXPECT`, and none of the tests that perform it expects the same.',
  (program: string, expectation: string) => [
    `Only the EXPECT of a test is judged, and no test that performs (${program}) has ${expectation}, ${HOLLOW}.`,
    'Make the program a test of its own, or give a test that performs it the same EXPECT.',
  ],
);

export const subroutineNotRun = defineError(
  'subroutine-not-run',
  'A subroutine or a program with parameters is written like a test, stands in a test file, and is never performed.',
  (program: string) => [
    `(${program}) is written like a test, but it is none and no test performs it, ${HOLLOW}.`,
    'A test is a PROGRAM without parameters. Make it one, or PERFORM it from one.',
  ],
);

export const RUN_ELSEWHERE = '@goal-run-elsewhere';

export const otherRunner = defineError(
  'other-runner',
  'A test file imports the package, but is written for a runner other than Vitest.',
  (runner: string) => [
    `This file is written for ${runner}, and neither \`goal test\` nor the night runs it, ${HOLLOW}.`,
    `Import \`test\` from 'vitest' to make it count. If a step of your own runs it, say so with the comment \`// ${RUN_ELSEWHERE}\`.`,
  ],
);

export const runElsewhere = defineWarning(
  'run-elsewhere',
  'A test file for a runner other than Vitest says that another step runs it.',
  (runner: string) => [
    `This file is written for ${runner} and is run elsewhere, so it has no part in the decision.`,
    "See that its own step has passed, or import `test` from 'vitest' to make it count.",
  ],
);

export const NOT_RUN_CODES = [
  testHidden,
  testAmongModels,
  testMisnamed,
  programNotRun,
  expectNotJudged,
  subroutineNotRun,
  otherRunner,
].map(({ code }) => code);

export const requirementsNotRead = defineError(
  'requirements-not-read',
  'A table is named like the list of requirements, and its requirements are not in the list that is read.',
  () => [
    'This table is not read as the list of requirements, so one that no test checks would go unnoticed.',
    'Keep all requirements in one procedures/requirements.csv (or .xlsx), beside the sources. If it is no such list, rename it.',
  ],
);
