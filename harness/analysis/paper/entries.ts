// Turns the events of a run into the entries of its as-run log: each command, check and answer, and who gave it.
import { placeKey } from '../../core/location.ts';
import { formatClock, formatCountdown } from '../../core/time.ts';
import type {
  CheckResult,
  Moment,
  NamedValue,
  Prompt,
  RunEvent,
  StatementInfo,
  TaskId,
} from '../../executive/record.ts';
import { surveyCondition, subjectOf } from '../../goal/bytecode/survey.ts';
import { writtenProgram } from '../../goal/check/cases.ts';
import type { Definition } from '../../goal/check/directory.ts';
import { isStep } from '../../goal/check/kinds.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { describeFailure, formatElapsed, formatValue, measureOf } from '../wording.ts';
import { numbersOf, stepName } from './checklist.ts';
import type { Phrase, Piece } from './phrases.ts';

export interface Line {
  readonly what: Phrase;
  /** The value that was commanded, read or answered. */
  readonly value: string;
}

export interface Entry extends Moment {
  readonly kind: 'command' | 'check' | 'answer' | 'count' | 'log' | 'redline' | 'failure' | 'scrub' | 'safing';
  /** The program and the number that the checklist gives the statement, such as `HOT FIRE, step 4.1`. */
  readonly step: string;
  readonly tags: readonly string[];
  readonly lines: readonly Line[];
  /** For a check or an answer. It is null for what can neither pass nor fail. */
  readonly passed: boolean | null;
  /** It did not go as the procedure means it to, so the log also lists it at the front. */
  readonly isException: boolean;
  readonly by: string;
}

export const SIMULATED_OPERATOR = 'Simulated operator';

type Body = Pick<Entry, 'kind' | 'lines'> & Partial<Pick<Entry, 'passed' | 'isException' | 'by'>>;

const note = (words: string, value = ''): Line[] => [{ what: [words], value }];

export class EntryWriter {
  readonly #names: PlantNames;
  readonly #statements: () => readonly StatementInfo[];
  readonly #steps = new Map<string, string>();
  readonly #prompts = new Map<TaskId | null, Prompt>();
  /** Who last answered in each task. The commands of a `DIRECT` are theirs. */
  readonly #answerers = new Map<TaskId | null, string>();
  /** The tasks that a `MEANWHILE` started, or that descend from one. */
  readonly #ofTest = new Set<TaskId | null>();

  /** A live command adds statements to a run, so they are asked for each time. */
  constructor(names: PlantNames, statements: () => readonly StatementInfo[], programs: readonly Definition[]) {
    this.#names = names;
    this.#statements = statements;
    for (const program of programs.map((definition) => writtenProgram(definition.program)))
      for (const [place, number] of numbersOf(program).byPlace) this.#steps.set(place, stepName(program.name, number));
  }

  stepOf(statement: StatementInfo | undefined): string {
    return (statement && this.#steps.get(placeKey(statement.at))) ?? '';
  }

  /** It must be given every event, and gives undefined for those that the log leaves out. */
  take(event: RunEvent): Entry | undefined {
    const statement = event.statement === null ? undefined : this.#statements()[event.statement];
    const body = this.#bodyOf(event, statement);
    if (!body) return undefined;
    const { time, countdown, task } = event;
    const by = !statement
      ? 'Outside'
      : this.#ofTest.has(task) || this.#isUnderMeanwhile(statement)
        ? 'Test'
        : 'Procedure';
    return {
      time,
      countdown,
      step: this.stepOf(statement),
      tags: statement?.tags ?? [],
      passed: null,
      isException: false,
      by,
      ...body,
    };
  }

  #isUnderMeanwhile({ kind, parent }: StatementInfo): boolean {
    return kind === 'meanwhile' || (parent !== null && this.#isUnderMeanwhile(this.#statements()[parent]!));
  }

  #bodyOf(event: RunEvent, statement: StatementInfo | undefined): Body | undefined {
    const { task } = event;
    switch (event.kind) {
      case 'command': {
        const isByHand = !statement?.inElse && this.#statements()[statement?.parent ?? -1]?.kind === 'direct';
        const by = isByHand ? this.#answerers.get(task) : event.controller && `Controller ${event.controller}`;
        const pulse = event.pulse === null ? '' : ` for ${formatElapsed(event.pulse)}`;
        const lines = this.#linesOf(event.sets).map(({ what, value }) => ({ what, value: value + pulse }));
        return { kind: 'command', lines, ...(by && { by }) };
      }
      case 'pulseEnded':
        return { kind: 'command', lines: this.#linesOf([event], 'End of pulse: ') };
      case 'check': {
        const { passed } = event.result;
        return { kind: 'check', lines: this.#linesOfCheck(event.result, statement), passed, isException: !passed };
      }
      case 'branch':
        // An `IF` only chooses a way, unless it answers for a requirement or is written as a `VERIFY`.
        if (!statement || (statement.tags.length === 0 && !/^VERIFY/i.test(statement.text))) return undefined;
        return {
          kind: 'check',
          lines: [...note(statement.text, event.taken ? 'true' : 'false'), ...this.#linesOf(event.variables)],
        };
      case 'waited':
        return event.met
          ? undefined
          : {
              kind: 'check',
              lines: [...note(statement?.text ?? '', 'time ran out'), ...this.#linesOf(event.variables)],
            };
      case 'asked':
        return void this.#prompts.set(task, event.prompt);
      case 'answered': {
        const { step, text, since, reply, passed, slip, by, isScripted } = event.answer;
        const who = reply === null ? '' : isScripted ? `Script, for ${by}` : (by ?? SIMULATED_OPERATOR);
        this.#prompts.delete(task);
        this.#answerers.set(task, who);
        const asked = since < event.time ? ` Asked at\u00a0${formatClock(since)}.` : '';
        const lines = [
          { what: [{ term: step }, `: “${text}”${asked}`], value: reply ?? 'no answer' },
          ...(slip ? note(`Injected slip: ${slip}`) : []),
        ];
        return { kind: 'answer', lines, passed, isException: !passed || slip !== null, by: who };
      }
      case 'statementEnded': {
        const prompt = this.#prompts.get(task);
        if (!prompt) return undefined;
        this.#prompts.delete(task);
        return {
          kind: 'answer',
          lines: [{ what: [{ term: prompt.step }, `: “${prompt.text}”`], value: 'withdrawn' }],
          by: '',
        };
      }
      case 'monitorTripped':
        if (event.monitor !== 'whenever') return undefined;
        return { kind: 'redline', lines: [...note(statement?.text ?? '', 'fired'), ...this.#linesOf(event.variables)] };
      case 'countdownStarted':
      case 'countdownHeld':
      case 'countdownResumed': {
        const words = {
          countdownStarted: 'Count started',
          countdownHeld: 'Count held',
          countdownResumed: 'Count resumed',
        };
        return { kind: 'count', lines: note(words[event.kind], formatCountdown(event.countdown ?? 0)) };
      }
      case 'failureBegan': {
        const what = ['Injected: ', this.#variable(event.failure.name)];
        return {
          kind: 'failure',
          lines: [{ what, value: describeFailure(event.failure) }],
          isException: true,
          by: 'Test',
        };
      }
      case 'failureEnded':
        return {
          kind: 'failure',
          lines: [{ what: ['Failure of ', this.#variable(event.name)], value: event.cause }],
          by: 'Test',
        };
      case 'log':
        // A person's answer has an entry of its own.
        return statement && isStep(statement)
          ? undefined
          : { kind: 'log', lines: note(event.text), isException: event.isFailure ?? false };
      case 'scrub':
        return { kind: 'scrub', lines: note(event.reason, 'SCRUB'), isException: true };
      case 'safing':
        return { kind: 'safing', lines: note('Safing begins') };
      case 'taskStarted':
        if (this.#ofTest.has(event.parent) || (statement && this.#isUnderMeanwhile(statement))) this.#ofTest.add(task);
        return undefined;
      case 'taskEnded':
        this.#ofTest.delete(task);
        return void this.#answerers.delete(task);
      case 'checkRepeated':
      case 'finally':
      case 'monitorArmed':
      case 'monitorReleased':
      case 'programEntered':
      case 'programLeft':
      case 'statementStarted':
      case 'verdict':
      case 'windDown':
        return undefined;
    }
  }

  #variable(name: string): Piece {
    return { name, description: this.#names.variables[this.#names.ids.get(name) ?? -1]?.description };
  }

  #linesOf(values: readonly NamedValue[], lead = ''): Line[] {
    return values.map(({ name, value }) => ({
      what: [lead, this.#variable(name)],
      value: formatValue(value, measureOf(this.#names.variables[this.#names.ids.get(name)!]!)),
    }));
  }

  /** A test may be written of a parameter, so the variable that it really read is named where there is one. */
  #linesOfCheck({ readings, holdFor, passed }: CheckResult, statement: StatementInfo | undefined): Line[] {
    const tests = statement?.condition ? surveyCondition(statement.condition).tests.map(({ test }) => test) : [];
    const lines = readings.map(({ test: text, subject, expected, actual, met }): Line => {
      const test = tests.find(({ wording }) => wording.text === text && wording.subject === subject);
      const read = test && subjectOf(test);
      const named = read?.kind === 'variable' ? this.#variable(this.#names.variables[read.variable]!.name) : subject;
      const truth = read?.kind === 'variable' && read.actual ? 'True value of ' : '';
      return { what: [truth, named, `, to be ${expected}`], value: met ? actual : `${actual} (not met)` };
    });
    return holdFor && passed ? [...lines, ...note('Held for', formatElapsed(holdFor))] : lines;
  }
}
