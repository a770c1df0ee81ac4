// Declares a link, which describes an outside controller and the values that it exchanges with the plant.
import type { VariableId } from '../model/check/variable.ts';
import type { Location } from '../core/location.ts';

/** When both loops are due, they are sent in this order. */
export const SPEEDS = ['slow', 'fast'] as const;
export type Speed = (typeof SPEEDS)[number];

export const CLOCKS = ['CDT', 'ELAPSED', 'HOLDING'] as const;
export type Clock = (typeof CLOCKS)[number];

/** A periodic exchange with a controller. */
export interface Loop {
  readonly speed: Speed;
  /** The period in seconds, rounded up to whole cycles. */
  readonly every: number;
  readonly send: readonly (VariableId | Clock)[];
  readonly receive: ReadonlyMap<string, VariableId>;
}

/** A link file that has been checked against the plant and the cycle of a program that attaches it. */
export interface Link {
  readonly name: string;
  /** The `ATTACH` statement. */
  readonly at: Location;
  /** The link file's path in the project. */
  readonly path: string;
  /** The project's folder. With none, the controller runs in a temporary folder that holds copies of its `files`. */
  readonly root: string | undefined;
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly command: readonly [string, ...string[]];
  /** Seconds of wall time for each answer. */
  readonly timeout: number;
  readonly loops: readonly Loop[];
  readonly interrupts: readonly VariableId[];
}

/** A controller failed or broke the protocol. The message is worded to follow the controller's name. */
export class LinkFault extends Error {}
