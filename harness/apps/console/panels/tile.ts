// Shows one variable on a panel, with its value, its limits and the controls that this user may use.
import { alarmOf, hasLimits } from '../../live/alarm-limits.ts';
import type { Alarm, VariableInfo } from '../../live/protocol.ts';
import type { Charts } from '../charts/charts.ts';
import { formatLimits, formatMoment, formatValue, fractionOf } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, entryForm, setAttribute, setRefusal, setText, textInput } from '../widgets/dom.ts';
import { TAKES_NO_WORDS } from '../widgets/keyboard.ts';

export interface TileActions {
  readonly charts: Charts;
  /** Starts the form that fails a variable. Only the instructor has it. */
  readonly fail: ((name: string) => void) | undefined;
}

export interface Tile {
  readonly element: HTMLElement;
  paint(tripped: Alarm | undefined): void;
}

export function tileOf(room: Room, variable: VariableInfo, { charts, fail }: TileActions): Tile {
  const { name, type, description = '' } = variable;
  const canSet = variable.settable || (room.isInstructor && !variable.computed);
  const toggle = () => room.command(`set ${name} ${formatValue(!room.value(name), variable)};`);
  const isSwitch = canSet && type === 'D';
  const reading = isSwitch
    ? button('', toggle, { class: 'reading', role: 'switch', 'aria-label': name })
    : el('span', { class: `reading${type === 'D' ? ' lamp' : ''}` });
  const chart = button('∿', () => charts.toggle(name), {
    class: 'tool',
    'aria-label': `Chart ${name}`,
    title: 'Chart it',
  });
  const truth = el('p', { class: 'truth' });
  const excursion = el('p', { class: 'excursion' });
  const gauge = gaugeOf(variable);
  const element = el(
    'div',
    { class: 'tile', role: 'group', 'aria-label': name },
    el('div', { class: 'line' }, el('span', { class: 'name', title: name }, name), reading),
    gauge?.element,
    canSet && type === 'C' && setter(room, variable),
    el(
      'div',
      { class: 'line' },
      el('span', { class: 'about', title: description }, description),
      chart,
      fail && button('✕', () => fail(name), { class: 'tool', 'aria-label': `Fail ${name}`, title: 'Fail it' }),
    ),
    excursion,
    truth,
  );
  const paint = (tripped: Alarm | undefined) => {
    const value = room.value(name);
    const alarm = alarmOf(value, variable);
    const failure = room.failures.get(name);
    setText(reading, `${alarm ? `${alarm} ` : ''}${formatValue(value, variable)}`);
    setText(
      truth,
      !failure
        ? ''
        : variable.role === 'physical'
          ? 'Failed'
          : `Failed: truly ${formatValue(failure.actual, variable)}`,
    );
    setText(
      excursion,
      tripped ? `First out at ${formatMoment(tripped)}, worst ${formatValue(tripped.worst, variable)}` : '',
    );
    element.classList.toggle('alarm', alarm !== undefined);
    element.classList.toggle('tripped', tripped !== undefined);
    reading.classList.toggle('on', value === true);
    setAttribute(chart, 'aria-pressed', charts.has(name));
    if (typeof value === 'number') gauge?.show(value);
    if (!isSwitch) return;
    setAttribute(reading, 'aria-checked', value === true);
    setRefusal(reading, room.whyNotLive ?? (value === undefined && 'Its value has not come yet.'));
  };
  return { element, paint };
}

/** Draws the range as a bar, the alarm limits as a band on it, and the value as a needle. */
function gaugeOf(variable: VariableInfo) {
  const { alarmLow, alarmHigh, low = alarmLow, high = alarmHigh } = variable;
  const limits = el('span', { class: 'limits', title: 'Alarm limits' }, formatLimits(variable));
  if (low === undefined || high === undefined) return hasLimits(variable) ? { element: limits, show() {} } : undefined;
  const percent = (value: number) => 100 * fractionOf(value, low, high);
  const [band, needle] = [el('i', { class: 'band' }), el('i', { class: 'needle' })];
  band.style.left = `${percent(alarmLow ?? low)}%`;
  band.style.right = `${100 - percent(alarmHigh ?? high)}%`;
  const bar = el('span', { class: 'gauge' }, hasLimits(variable) && band, needle);
  return {
    element: el('div', { class: 'line' }, bar, limits),
    show: (value: number) => void (needle.style.left = `${percent(value).toFixed(1)}%`),
  };
}

function setter(room: Room, { name, unit }: VariableInfo): HTMLElement {
  const input = textInput(`New value of ${name}`, {
    placeholder: unit ?? 'value',
    required: '',
    inputmode: 'decimal',
    ...TAKES_NO_WORDS,
  });
  const set = (value: string) => room.command(`set ${name} ${value};`);
  return entryForm({ class: 'line' }, input, set, el('button', { 'aria-label': `Set ${name}` }, 'Set'));
}
