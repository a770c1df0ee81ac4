// Shows one file of the procedure, with the line of each task and the breakpoints.
import type { Inspection, Place, TaskView } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';
import { button, el, option, pane, setRefusal, setText } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { VirtualList } from '../widgets/virtual-list.ts';
import { attempt, notify } from '../widgets/notice.ts';
import { highlight, type Span } from './highlight.ts';

export class SourcePane {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #files = el('select', { 'aria-label': 'File' });
  readonly #follow = el('input', { type: 'checkbox', checked: '' });
  readonly #clear = button('', () => this.#setBreakpoints([]));
  readonly #list: VirtualList;
  #shown = { file: '', lines: [] as readonly Span[][], breakable: new Set<number>() };
  #wanted = '';
  #tasks: readonly TaskView[] = [];
  #breakpoints: readonly Place[] = [];

  constructor(room: Room) {
    this.#room = room;
    this.#list = new VirtualList(
      {
        'aria-label': 'Source lines',
        ...shortcut('B', 'Go to the source, where Enter sets a breakpoint'),
        title: undefined,
      },
      (index) => this.#row(index + 1),
      (index) => this.#toggleBreakpoint(index + 1),
    );
    this.#files.addEventListener('change', () => {
      this.#follow.checked = false;
      void this.show({ file: this.#files.value, line: 1 });
    });
    const tools = [this.#files, el('label', {}, this.#follow, ' Follow'), this.#clear];
    this.element = pane('source', 'Procedure', tools, this.#list.element);
  }

  get isFollowing(): boolean {
    return this.#follow.checked;
  }

  async update({ tasks, files }: Inspection): Promise<void> {
    this.#tasks = tasks;
    if (files.join() !== [...this.#files.options].map(({ value }) => value).join()) {
      this.#files.replaceChildren(...files.map((file) => option(file)));
      this.#files.value = this.#shown.file;
    }
    this.#showBreakpoints(await this.#room.call('breakpoints', {}));
    const first = this.#room.description.file;
    if (!this.#wanted && first) await this.show({ file: first, line: 1 });
  }

  async show({ file, line }: Place): Promise<void> {
    // A command that was typed in runs as a task too, but has no file.
    if (![...this.#files.options].some(({ value }) => value === file)) return;
    this.#wanted = file;
    if (file !== this.#shown.file) {
      const source = await attempt(this.#room.call('source', { file }));
      if (!source || this.#wanted !== file) return;
      this.#shown = { file, lines: highlight(source.text), breakable: new Set(source.lines) };
      this.#files.value = file;
      this.#list.setCount(this.#shown.lines.length);
    }
    this.#list.reveal(line - 1);
  }

  #toggleBreakpoint(line: number): void {
    const { file, breakable } = this.#shown;
    const others = this.#breakpoints.filter((place) => place.file !== file || place.line !== line);
    if (others.length < this.#breakpoints.length) void this.#setBreakpoints(others);
    else if (breakable.has(line)) void this.#setBreakpoints([...others, { file, line }]);
    else notify(`No statement of this run starts at line ${line}.`, 'refused');
  }

  async #setBreakpoints(set: readonly Place[]): Promise<void> {
    this.#showBreakpoints((await attempt(this.#room.call('breakpoints', { set }))) ?? this.#breakpoints);
  }

  #showBreakpoints(places: readonly Place[]): void {
    this.#breakpoints = places;
    setText(this.#clear, `Clear breakpoints (${places.length})`);
    setRefusal(this.#clear, places.length === 0 && 'There are no breakpoints.');
    this.#list.draw();
  }

  #row(line: number): HTMLElement {
    const { file, lines, breakable } = this.#shown;
    const isHere = (place: Place | null | undefined) => place?.file === file && place.line === line;
    const here = this.#tasks.filter(({ chain }) => chain.some(({ at }) => isHere(at))).map(({ id }) => id);
    const marks = {
      breakable: breakable.has(line),
      breakpoint: this.#breakpoints.some(isHere),
      occupied: here.length > 0,
      paused: isHere(this.#room.status?.pausedAt),
    };
    const classes = Object.entries(marks).flatMap(([name, isSet]) => (isSet ? name : []));
    return el(
      'div',
      { class: ['code', ...classes].join(' ') },
      el('span', { class: 'number' }, String(line)),
      marks.breakpoint && el('span', { class: 'unseen' }, ' breakpoint '),
      el('code', {}, ...lines[line - 1]!.map(({ kind, text }) => el('span', { class: kind }, text))),
      marks.occupied &&
        el('b', {}, `${marks.paused ? 'next · ' : ''}task ${here.slice(0, 6).join(', ')}${here.length > 6 ? '…' : ''}`),
    );
  }
}
