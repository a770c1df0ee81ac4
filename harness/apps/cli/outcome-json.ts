// Gives the part of an outcome that `goal run --json` prints.
import type { Outcome } from '../../executive/record.ts';

export function outcomeAsJson({
  program,
  verdict,
  passed,
  time,
  reason,
  location,
  log,
  whyNot,
  aftermath,
  accepted,
}: Outcome) {
  return {
    program,
    verdict,
    passed,
    whyNot: whyNot?.message,
    time,
    aftermath,
    accepted: accepted.map(({ time, reason, tags, location: { file, line } }) => ({
      time,
      reason,
      tags,
      location: { file, line },
    })),
    reason,
    location: location && { file: location.file, line: location.line },
    log: log.map(({ time, text }) => ({ time, text })),
  };
}
