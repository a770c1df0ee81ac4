// Records a run's data links by running the program again.
import { toCycles } from '../../core/time.ts';
import type { LinkRecorder } from '../../links/wires/recorder.ts';
import type { Replay } from '../../run/replay-types.ts';

export async function recordDataLinks(
  recorder: LinkRecorder,
  replay: Replay,
  endTime: number,
  write: (bytes: Buffer) => void,
): Promise<void> {
  const toCycle = toCycles(endTime, replay.timebase);
  await replay.play({ toCycle, onCycle: (view) => recorder.take(view.cycle, (id) => view.read(id), write) });
  recorder.finish(toCycle, write);
}
