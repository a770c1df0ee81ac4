// Lets the instructor load a program or a plant, and shows the errors that keep one from the list or from loading.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { countOf } from '../../core/words.ts';
import type { Client } from '../live/client/client.ts';
import { SimApiError, type Descriptor, type LoadTarget, type SimulationId } from '../live/protocol.ts';
import { button, el, form, option, setText } from './widgets/dom.ts';
import { explain } from './widgets/notice.ts';

const labelOf = (target: LoadTarget) =>
  'plant' in target ? `The plant ${target.plant} alone` : `${target.program} (${target.file})`;

const lineOf = ({ file, line, message, hint }: Diagnostic) => `${file}:${line}: ${message} ${hint}`;

/** Gives a line for each error of the sources that a load was refused for. */
export function whyNotLoaded(error: unknown): string {
  const diagnostics = error instanceof SimApiError ? error.data?.diagnostics : undefined;
  return diagnostics?.map(lineOf).join('\n') ?? explain(error);
}

/** It first asks if a run that has begun would be lost, and gives undefined if the answer is no. */
export async function reload(client: Client, id: SimulationId): Promise<Descriptor | undefined> {
  const { name, commands, time } = (await client.call('list', {})).find((loaded) => loaded.id === id) ?? {};
  const unsaved = commands ? ` So will its ${countOf(commands, 'command')}, unless saved.` : '';
  const question = `Start ${name} again for everyone? Its checkpoints will be lost.${unsaved}`;
  return !(commands || time) || confirm(question) ? client.call('reload', { id }) : undefined;
}

export class Loader {
  readonly element: HTMLElement;
  readonly #client: Client;
  readonly #choice = el('select', { 'aria-label': 'Program or plant', required: '' });
  readonly #submit = el('button', {}, 'Load');
  readonly #another: HTMLElement;
  readonly #errors = el('p', { class: 'errors', role: 'alert' });
  #targets: readonly LoadTarget[] = [];
  #simulations: readonly Descriptor[] = [];
  #syntaxErrors = '';
  #loadErrors = '';

  constructor(client: Client, enter: (loaded: Descriptor) => Promise<void>) {
    this.#client = client;
    const load = async (replaced: Descriptor | undefined) => {
      const target = this.#targets[this.#choice.selectedIndex]!;
      this.#loadErrors = '';
      try {
        const loaded = await (replaced ? reload(client, replaced.id) : client.call('load', target));
        if (loaded) await enter(loaded);
      } catch (error) {
        this.#loadErrors = whyNotLoaded(error);
      }
      this.#paint();
    };
    this.#another = button('Load another', () => load(undefined), { hidden: '' });
    this.#choice.addEventListener('change', () => this.#paint());
    const line = form({ class: 'line' }, () => load(this.#loaded), this.#choice, this.#submit, this.#another);
    this.element = el('div', { class: 'loader' }, line, this.#errors);
  }

  set simulations(simulations: readonly Descriptor[]) {
    this.#simulations = simulations;
    this.#paint();
  }

  /** Reads the project's sources again. */
  async refresh(): Promise<void> {
    const { programs, plants, errors } = await this.#client.call('catalog', {});
    const targets = [...programs, ...plants.map((plant) => ({ plant }))];
    const labels = targets.map(labelOf);
    if (labels.join('\n') !== this.#targets.map(labelOf).join('\n')) {
      const chosen = this.#choice.value;
      this.#targets = targets;
      this.#choice.replaceChildren(...labels.map((label) => option(label)));
      this.#choice.selectedIndex = Math.max(0, labels.indexOf(chosen));
    }
    const syntaxErrors = errors.map(lineOf).join('\n');
    if (syntaxErrors !== this.#syntaxErrors) this.#loadErrors = '';
    this.#syntaxErrors = syntaxErrors;
    this.#paint();
  }

  /** The latest simulation of what is chosen. */
  get #loaded(): Descriptor | undefined {
    const target = this.#targets[this.#choice.selectedIndex];
    const [name, file] = target && 'plant' in target ? [target.plant, null] : [target?.program, target?.file];
    return this.#simulations.findLast((loaded) => loaded.name === name && loaded.file === file);
  }

  #paint(): void {
    setText(this.#submit, this.#loaded ? 'Reload' : 'Load');
    this.#another.hidden = !this.#loaded;
    setText(this.#errors, this.#loadErrors || this.#syntaxErrors);
  }
}
