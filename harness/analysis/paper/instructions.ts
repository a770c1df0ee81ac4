// Puts one statement of a procedure into plain words.
import { FAILURES } from '../../core/failures.ts';
import { quote } from '../../goal/syntax/quote.ts';
import type * as tree from '../../goal/syntax/tree.ts';
import { clauseOf, listOf, phraseOf, valueFor, type Clause, type Names, type Phrase, type Piece } from './phrases.ts';

/** A statement in words, without its actions. */
export interface Instruction {
  /** It leads the line, as "Verify" does. */
  readonly verb: string;
  readonly clause: Clause;
  /** Further lines, such as the arguments of a program or what the operator looks for. */
  readonly details?: readonly Clause[];
  /** Its actions, each with the words that introduce it. */
  readonly actions?: readonly (readonly [lead: string, action: tree.Action | undefined])[];
  /** What happens if it fails and has no `ELSE`. */
  readonly ifFailed?: string;
}

/** How an instruction refers to other parts of the paper. */
export interface References extends Names {
  /** Whether the statement is in an action that has a task of its own. */
  runsAlongside(statement: tree.Statement): boolean;
  step(label: tree.Label): Piece;
  program(name: tree.Name): { readonly phrase: Phrase; readonly parameters: tree.Program['parameters'] };
}

const NOGO = 'the run ends NO-GO at once, with no safing.';
const line = (...phrase: Piece[]): Clause => ({ phrase, parts: [] });

export function instructionOf(names: References, node: tree.Statement): Instruction {
  const say = (value: tree.Value) => phraseOf(names, value);
  const all = (values: readonly tree.Value[]) => listOf(values.map(say));
  const timed = (words: string, time: tree.Formula | undefined): Phrase => (time ? [words, ...say(time)] : []);
  const plain = (verb: string, ...phrase: Piece[]): Instruction => ({ verb, clause: line(...phrase) });
  const tested = (verb: string, lead: Phrase, condition: tree.Condition): Instruction => {
    const { phrase, parts } = clauseOf(names, condition);
    return { verb, clause: { phrase: [...lead, ...phrase], parts } };
  };
  const window = (within: tree.Formula | undefined, holdFor: tree.Formula | undefined): Phrase =>
    (within ?? holdFor)
      ? [',', ...timed(' within ', within), ...timed(within ? ' and then throughout ' : ' throughout ', holdFor), ',']
      : [];
  const leading = (instruction: Instruction, lead: string, action: tree.Action): Instruction => ({
    ...instruction,
    actions: [[lead, action]],
  });
  const orElse = (lead: string, otherwise: tree.Action | undefined): Pick<Instruction, 'actions' | 'ifFailed'> =>
    otherwise ? { actions: [[lead, otherwise]] } : { ifFailed: `${lead} ${NOGO}` };
  const asked = (verb: string, step: tree.StepBody, details: readonly Clause[]): Instruction => ({
    ...plain(verb, ' ', { term: step.step.name }, `: “${step.prompt.text.trim()}”`),
    details: [...details, line(...timed('Answer within ', step.within), '.')],
    ...orElse(step.kind === 'enter' ? 'If no answer:' : 'If no, or no answer:', step.otherwise),
  });

  switch (node.kind) {
    case 'confirm':
      return asked('Operator, confirm', node, [tested('', ['Say yes only if '], node.condition).clause]);
    case 'enter':
      return asked('Operator, enter', node, [line('Read it from ', ...say(node.source), '.')]);
    case 'direct': {
      const commands = node.commands.map((command) => instructionOf(names, command));
      return asked(
        'Operator, do',
        node,
        commands.map(({ verb, clause }) => line(`By hand: ${verb.toLowerCase()}`, ...clause.phrase, '.')),
      );
    }
    case 'apply': {
      const [first, ...others] = node.targets.map((target) => valueFor(names, target, node.value));
      // A number with no unit may mean another amount in each variable.
      const value = others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first! : say(node.value);
      return plain('Set', ' ', ...all(node.targets), ' to ', ...value);
    }
    case 'set': {
      const pulse = timed(', for a pulse of ', node.pulse);
      if (node.verb === 'SET') return plain('Set', ' ', ...all(node.targets), ' to ', ...say(node.state), ...pulse);
      const turn = node.state.kind === 'word' ? `Turn ${node.state.name.toLowerCase()}` : 'Turn';
      return plain({ TURN: turn, OPEN: 'Open', CLOSE: 'Close' }[node.verb], ' ', ...all(node.targets), ...pulse);
    }
    case 'verify':
      return {
        ...tested('Verify', [...window(node.within, node.holdFor), ' that '], node.condition),
        ...orElse('If not:', node.otherwise),
      };
    case 'branch':
      return {
        ...tested('If', [...window(node.within, node.holdFor), ' '], node.condition),
        actions: [
          ['Then:', node.action],
          ['Otherwise:', node.otherwise],
        ],
      };
    case 'always': {
      const grace: Phrase = node.within ? [', but for lapses of up to ', ...say(node.within)] : [];
      return {
        ...tested('Always', [' from here on', ...grace, ', '], node.condition),
        ifFailed: 'If not: it is a hazard.',
      };
    }
    case 'whenever':
      return leading(
        tested('Whenever', [...window(undefined, node.holdFor), ' '], node.condition),
        'Then:',
        node.action,
      );
    case 'when':
      return leading(tested('Wait', [' until '], node.condition), 'Then:', node.action);
    case 'wait':
      if (!node.until) return plain('Wait', ...timed(' ', node.duration));
      return tested('Wait', [...timed(' at most ', node.duration), node.duration ? ', until ' : ' until '], node.until);
    case 'perform': {
      const { phrase, parameters } = names.program(node.program);
      const details = node.args.map((value, index) => {
        const term = parameters[index]?.name ?? '';
        return value.kind === 'local' && value.name === term
          ? line('with the same ', { term })
          : line('with ', { term }, ' = ', ...say(value));
      });
      return { ...plain('Perform', ' ', ...phrase), details };
    }
    case 'concurrently':
      return leading(plain('Start', ' this alongside, and go on'), '', node.action);
    case 'every':
      return leading(plain('Every', ' ', ...say(node.period), ' from now on, alongside'), '', node.action);
    case 'meanwhile': {
      const { moment = 'at', time } = node.schedule ?? {};
      const when = timed(
        {
          at: ' at elapsed time ',
          after: ' just after elapsed time ',
          stop: ' and then stop the run, at elapsed time ',
        }[moment],
        time,
      );
      return leading(plain('For the test,', ' do this alongside', ...when), '', node.action);
    }
    case 'onScrub':
      return leading(plain('On a scrub', ' from here on, safe as follows'), '', node.action);
    case 'finally':
      return leading(plain('At the end', ' of the run'), '', node.action);
    case 'chain':
    case 'sequence':
    case 'invalid':
      return leading(plain(node.action.length > 0 ? 'In order' : 'Go on'), '', node.action);
    case 'scrub':
      return plain('Scrub', node.reason ? `: “${node.reason.text.trim()}”` : '');
    case 'print':
      return plain(
        'Log',
        ' ',
        ...node.items.flatMap((item, index) => [
          index > 0 ? ' ' : '',
          ...(item.kind === 'text' ? [`“${item.text.trim()}”`] : say(item)),
        ]),
      );
    case 'declare':
      return plain(
        'Start with',
        ' ',
        ...listOf(node.locals.map(({ local, value }) => [...say(local), ...(value ? [' = ', ...say(value)] : [])])),
      );
    case 'let':
      return plain('Note', ' ', ...say(node.local), ' = ', ...say(node.value));
    case 'read':
      return plain('Read', ' ', ...all(node.sources), ', and note as ', ...all(node.locals));
    case 'startCountdown':
      return plain('Start', ' the count at ', ...say(node.time));
    case 'holdCountdown':
      return plain('Hold', ' the count');
    case 'resumeCountdown':
      return plain('Resume', ' the count');
    case 'goto':
      return plain('Go to', ' ', names.step(node.target));
    case 'terminate':
      return plain('End', names.runsAlongside(node) ? ' this action here' : ' this section here');
    case 'releaseStep':
      return plain('Stop', ' what ', names.step(node.target), ' started');
    case 'releaseProgram':
      return plain('Stop', ' ', ...names.program(node.program).phrase, ', and what it started');
    case 'releaseAll':
      return plain('Stop', ' every redline, and all of the procedure that runs alongside');
    case 'fail': {
      const amount = node.amount ? [' ', ...say(node.amount)] : [];
      const how = [
        ` ${FAILURES[node.failure].words}`,
        ...amount,
        ...timed(', for the first half of every ', node.period),
        ...timed(' at elapsed time ', node.onset),
        ...timed(' for ', node.duration),
      ];
      return plain('Inject a failure:', ' ', ...say(node.target), ...how);
    }
    case 'reset':
      return plain(
        'End',
        ...(node.targets === 'all' ? [' every injected failure'] : [' the failure of ', ...all(node.targets)]),
      );
    case 'slip':
    case 'answer':
    case 'operator':
    case 'unsupported':
      return plain('For the test:', ` ${quote(names.text, node)}`);
  }
}
