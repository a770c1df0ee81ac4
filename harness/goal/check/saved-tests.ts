// Recognises the two kinds of test that the harness writes itself. Neither has a header that says what it is.
import type { Program } from '../syntax/tree.ts';
import { fileDirectory, type Definition } from './directory.ts';

/** How the file of a recording begins, after its `$`. */
export const RECORDING_COMMENT = 'A live simulation, recorded at';

/** One that ends with a recording's check of all values or, since a hazard leaves none to check, has its name and its comment. */
export function isRecording({ file, program }: Definition): boolean {
  if (program.name.startsWith('RECORD OF ') && file.text.trimStart().startsWith(`$ ${RECORDING_COMMENT}`)) return true;
  return program.body.some((statement) => {
    const [first] = statement.kind === 'meanwhile' && statement.schedule ? statement.action : [];
    const [callee] = (first?.kind === 'perform' && fileDirectory(file).get(first.program.name)) || [];
    return callee !== undefined && checksAllValues(callee);
  });
}

function checksAllValues({ file, program: { body } }: Definition): boolean {
  const ending = body.slice(-3).map(({ start, end }) => /^VERIFY <(\w+)>/.exec(file.text.slice(start, end))?.[1]);
  return ending.join() === 'CDT,ELAPSED,HOLDING' && body.every(({ kind }) => kind === 'verify');
}

/** A replay has the name of its campaign, followed by what it fails or varies. */
export function isReplayOf({ name }: Program, campaign: Program): boolean {
  return name.startsWith(`${campaign.name} WITH `) && / (FAILED|VARIED)$/.test(name);
}

/**
 * A command that is typed into a live simulation is checked as if it stood in this file. It is a test's name, so a
 * command may read true values without a warning.
 */
export const COMMAND_FILE = '(command).test.goal';
