import { once } from 'node:events';
import { connect as connectSocket } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';
import type { ServeOptions } from '../../harness/apps/live/server/serve.ts';
import { folderOf, type Files } from '../support/project.ts';

// Threads start from the build, which is several times quicker than from the sources.
const { serve } = await import('../../dist/apps/live/server/serve.js');
export const { connect, ERROR_CODES } = await import('../../dist/apps/live/client/index.js');

export const TANK: Files = {
  'tank.model': `DATABANK TANK;
:SYS TANK;
:CMOD FILLING(0.05);
  CALL INTGRL(LEVEL, LFS(PUMP, FLOW, 0) - LFS(VENT, 1, 0), LOW=0);
  GAUGE = LEVEL;
:DMOD LAMP;
  FULL(0.1, 0.1) = GAUGE .GT. 1;
  RUNNING = PUMP;
:SYSEND;`,
  'tank.csv': `name,type,unit,states,initial,role,description
PUMP,D,,,OFF,command,Fill pump
VENT,D,,OPEN/CLOSED,CLOSED,command,
FLOW,C,GAL/SEC,,2,command,
LEVEL,C,GAL,,0,physical,
WIND,C,,,3,physical,
GAUGE,C,GAL,,,sensor,
SMOKE,D,,,OFF,sensor,
FULL,D,,,,,
RUNNING,D,,,,,`,
  'fill.goal': `BEGIN PROGRAM (FILL);
  ALWAYS <LEVEL> < 50 GAL;
  ON SCRUB PERFORM PROGRAM (DRAIN);
  FINALLY VERIFY <PUMP> IS OFF;
  WHENEVER <SMOKE> IS ON, SCRUB TEXT(Smoke (aft));
  WHENEVER <FULL> IS ON, TURN OFF <PUMP>;
  START COUNTDOWN AT T-0:10;
  WHEN <CDT> IS T-0:09.5, TURN ON <PUMP>;
  PRINT TEXT(Filling);
  PRINT TEXT(Truly), <LEVEL>;
  WHEN <CDT> IS T-0, VERIFY <FULL> IS ON;
END PROGRAM;

BEGIN SUBROUTINE (DRAIN);
  TURN OFF <PUMP>;
  OPEN <VENT>;
  WAIT 0.5 SEC;
  CLOSE <VENT>;
END SUBROUTINE;

BEGIN SUBROUTINE (SPIN);
S 1 GOTO S 1;
END SUBROUTINE;`,
  'fill.test.goal': `$ A cigarette. $
BEGIN PROGRAM (SMOKE IN THE COUNT);
EXPECT SCRUB;
  FAIL <GAUGE> BY 0.25 GAL;
  MEANWHILE BEGIN SEQUENCE;
    WAIT UNTIL <CDT> IS T-0:05;
    FAIL <SMOKE> TO ON;
  END SEQUENCE;
  MEANWHILE VERIFY <PUMP> IS OFF;
  PERFORM PROGRAM (FILL);
END PROGRAM;

BEGIN PROGRAM (ANOTHER PROCEDURE);
  FAIL <GAUGE>;
  VERIFY <PUMP> IS OFF;
END PROGRAM;`,
};

/** A server on loopback for a scratch project, with a client of each role. All are closed when the test ends. */
export async function started(files: Files = TANK, options: Partial<ServeOptions> = {}) {
  const root = options.root ?? folderOf(files);
  const server = await serve({ root, cache: false, ...options });
  onTestFinished(() => server.close());
  const join = async (role: 'instructor' | 'crew') => {
    const client = await connect({ port: server.port, token: server.tokens[role], user: role });
    onTestFinished(() => client.close());
    return client;
  };
  return { root, server, join, instructor: await join('instructor'), crew: await join('crew') };
}

/** A client that is nothing but a socket. */
export async function rawClient(port: number) {
  const socket = connectSocket(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  const reader = createInterface({ input: socket }).on('error', () => {});
  const lines = reader[Symbol.asyncIterator]();
  const next = async () => {
    const { value } = await lines.next();
    return value === undefined ? undefined : JSON.parse(value);
  };
  const send = (text: string) => (socket.write(`${text}\n`), next());
  return { socket, next, send, call: (method: string, params?: unknown) => send(request(method, params)) };
}

export function request(method: string, params?: unknown, id: unknown = 1): string {
  return JSON.stringify({ jsonrpc: '2.0', id, method, params });
}

export function refusedAs(kind: keyof typeof ERROR_CODES, call: Promise<unknown>, message = /./) {
  return expect(call).rejects.toMatchObject({ code: ERROR_CODES[kind], message: expect.stringMatching(message) });
}

export function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  return vi.waitFor(check, { timeout: 30_000, interval: 10 });
}

/** A count with a built-in hold at T-1:00 and a poll at T-0:30, on a tank whose gauge has alarm limits. */
export const STAND: Files = {
  'stand.model': `DATABANK STAND; :SYS STAND;
    :CMOD FILLING(0.05); CALL INTGRL(WATER, LFS(INLET, 1, 0));
    :BMOD GAUGE; LEVEL = WATER; :SYSEND;`,
  'stand.csv': `name,type,unit,states,initial,low,high,alarm low,alarm high,role,console,description
INLET,D,,OPEN/CLOSED,,,,,,command,FEED,Inlet valve
WATER,C,GAL,,0,0,100,,10,physical,STORE,
LEVEL,C,GAL,,,0,100,0,10,sensor,STORE,Tank level
RANGE_GO,D,,,ON,,,,,sensor,RANGE,`,
  'requirements.csv': `id,console,text
RNG-1,RANGE,The range is clear of boats.
HAZ-1,SAFETY,The tank never overflows.`,
  'count.goal': `BEGIN PROGRAM (COUNT);
  [HAZ-1] ALWAYS <WATER> < 50 GAL;
  ON SCRUB WAIT 3 HRS;
  START COUNTDOWN AT T-2:00;
  WHEN <CDT> IS T-1:00, HOLD COUNTDOWN;
  PRINT TEXT(Built-in hold for the poll);
  WAIT 10 MIN;
  RESUME COUNTDOWN;
  WHEN <CDT> IS T-0:30, HOLD COUNTDOWN;
  [RNG-1] VERIFY <RANGE_GO> IS ON WITHIN 5 MIN ELSE SCRUB TEXT(The range is no-go);
  RESUME COUNTDOWN;
  WAIT UNTIL <CDT> IS T-0;
END PROGRAM;`,
  'count.test.goal': `BEGIN PROGRAM (A BOAT);
EXPECT SCRUB TEXT(range is no-go);
  MEANWHILE WHEN <CDT> IS T-1:30, FAIL <RANGE_GO> TO OFF;
  PERFORM PROGRAM (COUNT);
END PROGRAM;

BEGIN PROGRAM (A DEAD RADIO);
EXPECT SCRUB;
  FAIL <RANGE_GO> TO OFF;
  PERFORM PROGRAM (COUNT);
END PROGRAM;

BEGIN PROGRAM (A GLITCH);
  FAIL <LEVEL> TO 99 GAL AT 10 SEC FOR 0.05 SEC;
  PERFORM PROGRAM (COUNT);
END PROGRAM;`,
};

/** The tank, with a procedure that asks each kind of operator step. */
export const ASKING: Files = {
  ...TANK,
  'load.goal': `BEGIN PROGRAM (LOAD);
  DECLARE QUANTITY (SEEN) = 0 GAL;
  START COUNTDOWN AT T-5:00;
  WAIT 2 SEC;
  CONFIRM (CLEAR) TEXT(Is the bay clear?) THAT <WIND> < 5 AND <SMOKE> IS OFF WITHIN 1 MIN;
  DIRECT (START IT) TEXT(Start the pump) TO TURN ON <PUMP> WITHIN 1 MIN;
  ENTER (SEEN) TEXT(Read the sight glass) FROM <LEVEL> WITHIN 1 MIN;
  PRINT TEXT(Level), (SEEN);
END PROGRAM;`,
  'slow.test.goal': 'EXPECT NOGO; FAIL OPERATOR (CLEAR) SLOW; PERFORM PROGRAM (LOAD);',
};
