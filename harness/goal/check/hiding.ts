// Refuses a program in a test file that hides a procedure of the same name.
import { hidesProgram } from '../../core/diagnostics/procedures.ts';
import { describeLocation } from '../../core/location.ts';
import { isTestFile, projectDirectory, type Definition } from './directory.ts';
import { isRecording } from './saved-tests.ts';
import type { CheckSession } from './session.ts';

/** A PERFORM looks in its own file first, so a namesake in a test file would be tested in place of the real procedure. */
export function checkHiding(session: CheckSession, { file, program }: Definition): void {
  // An implicit program is alone in its file, so no PERFORM can find it first.
  if (!isTestFile(file) || program.implicit) return;
  const namesakes = projectDirectory(session.sources).get(program.name) ?? [];
  const hidden = namesakes.find((other) => !isTestFile(other.file));
  // A recording includes a copy of any program whose name is ambiguous, so it may hide one.
  if (!hidden || file.programs.some((each) => isRecording({ file, program: each }))) return;
  session.report(hidesProgram(program.at, program.name, describeLocation(hidden.program.at)));
}
