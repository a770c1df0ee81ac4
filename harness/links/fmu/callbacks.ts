// Gives an FMU the functions that it calls back, and keeps the warnings and errors that it logs.
import koffi from 'koffi';
import { once } from '../../core/remember.ts';
import { Tail } from '../controller/output.ts';
import { LinkFault } from '../link.ts';

const WARNING = 1;
/** Apple's processors pass variadic arguments on the stack, where a callback cannot find them. */
const SEES_VARIADIC = !(process.platform === 'darwin' && process.arch === 'arm64');

const libc = koffi.load(process.platform === 'win32' ? 'msvcrt.dll' : null);
const flush = libc.func('int fflush(void *)');

let logged = new Tail();

export function clearLog(): void {
  logged = new Tail();
}

/** Makes a fault that quotes the end of the log. */
export function fault(what: string): LinkFault {
  // Some FMUs print the cause instead, and C holds that back when it writes to a pipe.
  flush(null);
  return new LinkFault(String(logged) ? `${what}. Its last messages: ${String(logged)}` : what);
}

/**
 * FMI 2's logger is variadic, which a callback cannot be. Strings and integers arrive as further parameters would, so
 * they are filled in, as far as the first argument of any other kind.
 */
function format(text: string, args: (bigint | null)[]): string {
  return text.replace(/%(.)/g, (whole, kind: string) => {
    if (kind === '%') return kind;
    if (!SEES_VARIADIC || !'sdiu'.includes(kind)) args.length = 0;
    if (args.length === 0) return whole;
    const word = args.shift();
    return kind === 's' && word ? koffi.decode.string(word) : String(BigInt.asIntN(32, word ?? 0n));
  });
}

export const fmi2Callbacks = once(() => {
  const logger = koffi.register(
    (_environment: unknown, _name: unknown, status: number, _category: unknown, text: string, ...args: bigint[]) => {
      if (status >= WARNING) logged.add(`${format(text, args)}\n`);
    },
    koffi.pointer(koffi.proto('void fmi2Logger(void *, void *, int, void *, const char *, void *, void *, void *)')),
  );
  // The FMU may keep the address of this structure, so it is never freed.
  const callbacks = koffi.alloc('void *', 5) as unknown;
  koffi.encode(callbacks, 'void *', [logger, libc.symbol('calloc'), libc.symbol('free'), null, null], 5);
  return callbacks;
});

export const fmi3Logger = once(() =>
  koffi.register(
    (_environment: unknown, status: number, _category: unknown, text: string) => {
      if (status >= WARNING) logged.add(`${text}\n`);
    },
    koffi.pointer(koffi.proto('void fmi3Logger(void *, int, void *, const char *)')),
  ),
);
