// Defines every method of the SimAPI, with who may call it, its parameters and its action.
import { z } from 'zod';
import { loadProject } from '../../../project/load.ts';
import { quoted, refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Calls } from '../messages.ts';
import { TOPICS, type MethodName, type Params, type Person, type Result, type Role, type Topic } from '../protocol.ts';
import type { Recipient } from './feed.ts';
import { readDrawing, saveRecord } from './files.ts';
import type { Master } from './master.ts';

export interface Caller extends Recipient {
  readonly user: string;
  signIn(user: string, token: string): Role;
}

interface Call {
  readonly master: Master;
  readonly caller: Caller;
  readonly role: Role;
  readonly by: Person;
}

interface Method<Name extends MethodName> {
  readonly needs: Role | 'nobody';
  readonly params: z.ZodType<Params<Name>>;
  readonly run: (params: Params<Name>, call: Call) => Result<Name> | Promise<Result<Name>>;
}

const text = (length: number) => z.string().max(length);
const id = z.int();
const path = text(1000);
const on = <Shape extends z.ZodRawShape>(shape: Shape) => z.object({ id, ...shape });
const names = on({ names: z.array(text(1000)) });
const topics = on({ topics: z.array(z.enum(TOPICS)).max(16) });
const nothing = z.object({}).transform(() => ({}));
const fileName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,79}$/u, 'use up to 80 letters, digits, blanks, dots and dashes');
const CREW_TOPICS: readonly Topic[] = ['status', 'log', 'alarms'];
const MAX_CATALOG_ERRORS = 20;

/** Defines a method that the simulation's thread answers. */
function relayed<Name extends Exclude<MethodName & keyof Calls, 'load'>>(
  name: Name,
  params: z.ZodType<Params<Name>>,
  needs: Role = 'instructor',
): Method<Name> {
  const run = (given: Params<Name>, { master, by }: Call) =>
    master.find(given.id).call(name, given as never, by) as Promise<Result<Name>>;
  return { needs, params, run };
}

const METHODS: { readonly [Name in MethodName]: Method<Name> } = {
  connect: {
    needs: 'nobody',
    params: z.object({ user: text(200).default(''), host: text(255).default(''), token: text(1000) }),
    run: ({ user, token }, { caller }) => ({ role: caller.signIn(user, token) }),
  },

  ping: { needs: 'crew', params: nothing, run: () => ({}) },
  list: { needs: 'crew', params: nothing, run: (_, { master, role }) => master.list(role) },
  get: {
    needs: 'crew',
    params: names,
    run: ({ id, names }, { master, role, by }) => {
      const hosted = master.find(id);
      return hosted.call('get', { id, names: hosted.loaded.directory.resolve(names, role) }, by);
    },
  },
  history: {
    needs: 'crew',
    params: on({ names: z.array(text(1000)).max(LIMITS.historyNames), from: z.number().optional() }),
    run: ({ id, names, from }, { master, role }) => {
      const hosted = master.find(id);
      return hosted.call('history', { id, names: hosted.loaded.directory.resolve(names, role), from });
    },
  },
  watch: {
    needs: 'crew',
    params: names,
    run: async ({ id, names }, { master, caller, role }) => {
      const { feed, loaded } = master.find(id);
      await feed.listen(caller, loaded.directory.resolve(names, role), []);
      return {};
    },
  },
  unwatch: {
    needs: 'crew',
    params: names,
    run: ({ id, names }, { master, caller, role }) => {
      const { feed, loaded } = master.find(id);
      feed.ignore(caller, loaded.directory.resolve(names, role), []);
      return {};
    },
  },
  subscribe: {
    needs: 'crew',
    params: topics,
    run: async ({ id, topics }, { master, caller, role }) => {
      const barred = role === 'crew' ? topics.find((topic) => !CREW_TOPICS.includes(topic)) : undefined;
      if (barred) throw refusal('forbidden', `Only the instructor may subscribe to ${barred}.`);
      await master.find(id).feed.listen(caller, [], topics);
      return {};
    },
  },
  unsubscribe: {
    needs: 'crew',
    params: topics,
    run: ({ id, topics }, { master, caller }) => {
      master.find(id).feed.ignore(caller, [], topics);
      return {};
    },
  },
  command: relayed('command', on({ text: text(LIMITS.commandLength) }), 'crew'),
  acknowledge: relayed('acknowledge', on({}), 'crew'),
  debrief: relayed('debrief', on({ share: z.boolean().optional() }), 'crew'),
  describe: {
    needs: 'crew',
    params: on({}),
    run: ({ id }, { master, role }) => master.find(id).loaded.directory.describe(role),
  },
  drawing: {
    needs: 'crew',
    params: on({}),
    run: async ({ id }, { master }) => {
      const { modelFolders, description } = master.find(id).loaded;
      return { svg: await readDrawing(master.options.root, modelFolders, description.plant) };
    },
  },

  catalog: {
    needs: 'instructor',
    params: nothing,
    run: (_, { master: { options } }) => {
      const project = loadProject(options.root, options);
      const programs = project.files.flatMap((file) =>
        project.programs(file).map(({ name }) => ({ file, program: name })),
      );
      const errors = [...project.modelSyntax(), ...project.goalFiles().flatMap(({ diagnostics }) => diagnostics)]
        .filter(({ severity }) => severity === 'error')
        .slice(0, MAX_CATALOG_ERRORS);
      return { plants: project.plantNames(), programs, errors };
    },
  },
  load: {
    needs: 'instructor',
    params: z.xor(
      [z.object({ plant: path }), z.object({ file: path, program: path.optional() })],
      'give either plant, or file and optionally program',
    ),
    run: (target, { master, caller }) => master.load(target, caller.user),
  },
  reload: { needs: 'instructor', params: on({}), run: ({ id }, { master, caller }) => master.reload(id, caller.user) },
  kill: { needs: 'instructor', params: on({}), run: ({ id }, { master }) => master.kill(id).then(() => ({})) },
  save: {
    needs: 'instructor',
    params: on({ name: fileName.optional() }),
    run: async ({ id, name }, { master }) => {
      const hosted = master.find(id);
      const { text } = await hosted.call('record', { id });
      const own =
        hosted.loaded.name
          .toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.slice(0, 8)
          .join('-')
          .slice(0, 80) ?? 'record';
      return { file: await saveRecord(master.options.root, name?.replace(/(\.test)?\.goal$/i, '') ?? own, text) };
    },
  },
  record: relayed('record', on({})),
  scenarios: relayed('scenarios', on({})),
  inject: relayed('inject', on({ file: path, program: path })),
  checkpoint: relayed('checkpoint', on({ label: text(200).optional() })),
  checkpoints: relayed('checkpoints', on({})),
  rewind: relayed('rewind', on({ checkpoint: z.int() })),
  runTo: relayed(
    'runTo',
    z.xor([on({ countdown: z.number() }), on({ time: z.number() })], 'give id, and either countdown or time'),
  ),
  source: relayed('source', on({ file: path })),
  breakpoints: relayed(
    'breakpoints',
    on({
      set: z
        .array(z.object({ file: path, line: z.int() }))
        .max(LIMITS.breakpoints)
        .optional(),
    }),
  ),
  stepStatement: relayed('stepStatement', on({})),
  inspect: relayed('inspect', on({})),
  report: relayed('report', on({})),
};

export function dispatch(name: string, params: unknown, master: Master, caller: Caller): unknown {
  const method = Object.hasOwn(METHODS, name) ? METHODS[name as MethodName] : undefined;
  const { role } = caller;
  if (!role && method?.needs !== 'nobody')
    throw refusal('unauthorized', 'Call connect first, with user, host and token.');
  if (!method) throw refusal('noSuchMethod', `There is no method ${quoted(name)}.`);
  if (method.needs === 'instructor' && role !== 'instructor')
    throw refusal('forbidden', `Only the instructor may call ${name}.`);
  // Many JSON-RPC libraries send an empty list for no parameters.
  const parsed = method.params.safeParse(Array.isArray(params) && params.length === 0 ? {} : (params ?? {}));
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw refusal(
      'badParameters',
      `The parameters of ${name} are wrong: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}.`,
    );
  }
  const by = { role: role ?? 'crew', user: caller.user };
  return method.run(parsed.data as never, { master, caller, role: by.role, by });
}
