// Calls the C functions of an FMU, and hides the differences between versions 2 and 3 of the interface.
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import koffi from 'koffi';
import { remember } from '../../core/remember.ts';
import type { NumberType } from '../../formats/fmu/description.ts';
import { LinkFault } from '../link.ts';
import { clearLog, fault, fmi2Callbacks, fmi3Logger } from './callbacks.ts';
import type { Setup } from './fmu.ts';

const STATUS = { warning: 1, discard: 2 };
const FMI2 = { coSimulation: 1, terminatedStatus: 3 };
const FMI2_TYPES: Partial<Record<NumberType, string>> = { Float64: 'Real', Int32: 'Integer' };

const BUFFERS = {
  Float64: Float64Array,
  Float32: Float32Array,
  Int8: Int8Array,
  UInt8: Uint8Array,
  Int16: Int16Array,
  UInt16: Uint16Array,
  Int32: Int32Array,
  UInt32: Uint32Array,
  Int64: BigInt64Array,
  UInt64: BigUint64Array,
  Boolean: Uint8Array,
} satisfies Record<NumberType, unknown>;

export interface NumberBuffer {
  [index: number]: number | bigint;
  readonly length: number;
}

/** In FMI 2, a Boolean is a C `int`. */
export function bufferOf(type: NumberType, version: 2 | 3, length: number): NumberBuffer {
  return new BUFFERS[type === 'Boolean' && version === 2 ? 'Int32' : type](length);
}

type NativeFunction = (...args: unknown[]) => unknown;

/** An instance in a library that is loaded for it alone, so that no global variable is left from the one before. */
export class Binary {
  /** Takes one step from `time`. @throws LinkFault, as each method does. */
  readonly step: (time: number, length: number) => void;
  readonly #setup: Setup;
  readonly #library: ReturnType<typeof koffi.load>;
  readonly #functions = new Map<string, NativeFunction>();
  readonly #instance: unknown;
  /** The pointer to the saved state. */
  readonly #state: unknown[] = [null];

  constructor(setup: Setup) {
    clearLog();
    this.#setup = setup;
    this.#library = load(setup.binary);
    this.#instance = this.#instantiate();
    if (!this.#instance) throw fault('refused to be instantiated');
    // Some FMUs do not say why they fail unless they are asked to. To log everything would slow each step.
    const { troubleLogs } = setup;
    if (troubleLogs.length > 0)
      this.#call('SetDebugLogging', 'int, size_t, const char **', 1, troubleLogs.length, troubleLogs);
    this.step = setup.version === 2 ? this.#fmi2Step() : this.#fmi3Step();
  }

  /** No stop time is given, since a run's length is not known. */
  initialize(setInputs: () => void): void {
    const { version, tolerance } = this.#setup;
    const hasTolerance = tolerance !== undefined;
    if (version === 2) {
      this.#call('SetupExperiment', 'int, double, double, int, double', Number(hasTolerance), tolerance ?? 0, 0, 0, 0);
      this.#call('EnterInitializationMode');
    } else
      this.#call(
        'EnterInitializationMode',
        'bool, double, double, bool, double',
        hasTolerance,
        tolerance ?? 0,
        0,
        false,
        0,
      );
    setInputs();
    this.#call('ExitInitializationMode');
  }

  /** Makes a function that gets the values of these references into the buffer, or sets them from it. */
  accessor(verb: 'Get' | 'Set', type: NumberType, references: readonly number[], buffer: NumberBuffer): () => void {
    const [instance, list] = [this.#instance, Uint32Array.from(references)];
    if (this.#setup.version === 2) {
      const name = verb + (FMI2_TYPES[type] ?? type);
      const access = this.#method(name, 'void *, size_t, void *');
      return () => this.#check(name, access(instance, list, list.length, buffer));
    }
    const name = verb + type;
    const access = this.#method(name, 'void *, size_t, void *, size_t');
    return () => this.#check(name, access(instance, list, list.length, buffer, buffer.length));
  }

  saveState(): void {
    const state = this.#setup.version === 2 ? 'FMUstate' : 'FMUState';
    // The standard lets a state be overwritten, but some FMUs then leak the old one.
    if (this.#state[0]) this.#call(`Free${state}`, '_Inout_ void **', this.#state);
    this.#state[0] = null;
    this.#call(`Get${state}`, '_Inout_ void **', this.#state);
  }

  restoreState(): void {
    this.#call(this.#setup.version === 2 ? 'SetFMUstate' : 'SetFMUState', 'void *', this.#state[0]);
  }

  free(): void {
    if (this.#state[0])
      this.#call(this.#setup.version === 2 ? 'FreeFMUstate' : 'FreeFMUState', '_Inout_ void **', this.#state);
    this.#method('Terminate')(this.#instance);
    this.#function('void', 'FreeInstance', 'void *')(this.#instance);
    this.#library.unload();
  }

  #instantiate(): unknown {
    const { version, name, token, resources } = this.#setup;
    if (version === 2) {
      const instantiate = this.#function('void *', 'Instantiate', 'str, int, str, str, void *, int, int');
      return instantiate(name, FMI2.coSimulation, token, pathToFileURL(resources).href, fmi2Callbacks(), 0, 0);
    }
    const parameters = 'str, str, str, bool, bool, bool, bool, void *, size_t, void *, void *, void *';
    const instantiate = this.#function('void *', 'InstantiateCoSimulation', parameters);
    // With neither event mode nor early return, the FMU handles its own events and finishes each step.
    return instantiate(name, token, resources + sep, false, false, false, false, null, 0, null, fmi3Logger(), null);
  }

  #fmi2Step(): Binary['step'] {
    const doStep = this.#method('DoStep', 'double, double, int');
    return (time, length) => {
      const status = doStep(this.#instance, time, length, 0);
      if (status === STATUS.discard) {
        const hasEnded = new Int32Array(1);
        this.#method('GetBooleanStatus', 'int, void *')(this.#instance, FMI2.terminatedStatus, hasEnded);
        if (hasEnded[0]) throw fault('asked to end the simulation');
      }
      this.#check('DoStep', status);
    };
  }

  #fmi3Step(): Binary['step'] {
    const doStep = this.#method('DoStep', 'double, double, bool, void *, void *, void *, void *');
    const [hasEvent, hasEnded, isEarly] = [new Uint8Array(1), new Uint8Array(1), new Uint8Array(1)];
    const reached = new Float64Array(1);
    return (time, length) => {
      this.#check('DoStep', doStep(this.#instance, time, length, false, hasEvent, hasEnded, isEarly, reached));
      if (hasEnded[0]) throw fault('asked to end the simulation');
      if (isEarly[0]) throw fault('left a step unfinished');
    };
  }

  #call(name: string, parameters?: string, ...args: unknown[]): void {
    this.#check(name, this.#method(name, parameters)(this.#instance, ...args));
  }

  #check(name: string, status: unknown): void {
    if (status === 0 || status === STATUS.warning) return;
    const isDiscarded = status === STATUS.discard && name === 'DoStep';
    throw fault(isDiscarded ? 'discarded a step' : `reported an error in fmi${this.#setup.version}${name}`);
  }

  /** Most functions take the instance first, and give a status. */
  #method(name: string, parameters?: string): NativeFunction {
    return this.#function('int', name, parameters ? `void *, ${parameters}` : 'void *');
  }

  #function(result: string, name: string, parameters: string): NativeFunction {
    return remember(this.#functions, name, () =>
      this.#library.func(`${result} fmi${this.#setup.version}${name}(${parameters})`),
    );
  }
}

function load(path: string): ReturnType<typeof koffi.load> {
  try {
    return koffi.load(path);
  } catch (error) {
    // The scratch folder's name would make each report of this differ.
    const cause = (error as Error).message.replaceAll(path, path.slice(path.lastIndexOf('binaries')));
    throw new LinkFault(`has a binary that this machine cannot load. ${cause}`);
  }
}
