// Writes the code for each kind of step of the IR.
import { NEVER } from '../../../core/time.ts';
import type { Relay, Step, Update } from '../../lower/ir.ts';
import { TIMER, TRAP } from '../memory.ts';
import { FLOW_RESULT } from '../runtime/host.ts';
import { timerField } from '../runtime/timers.ts';
import { branch, type Code, type Label, select, when } from '../wasm/code.ts';
import { f64, i32, setBits } from '../wasm/instructions.ts';
import type { Run } from './run.ts';
import { emitAddress, emitValue } from './value.ts';

/**
 * A relay that has its value cancels its timer. Otherwise it starts the timer, unless that is running for this value.
 */
function emitRelay(run: Run, relay: Relay): Code {
  const { scope } = run;
  const { layout, runtime } = scope.target;
  const cell = run.cell(relay.cell);
  const timer = run.operand(relay.timer);
  const [due, pending] = [timerField(layout.regions, timer, TIMER.due), timerField(layout.regions, timer, TIMER.value)];
  const cancel = due.set(i32.of(NEVER));
  const start = (state: Code, delay: Code) =>
    when(i32.or(i32.ge(due.get, i32.of(NEVER)), i32.ne(pending.get, state)), [
      pending.set(state),
      runtime.setTimer(timer, i32.add(scope.now, delay)),
    ]);
  const [onDelay, offDelay] = [relay.onDelay, relay.offDelay].map((delay) =>
    delay === undefined ? undefined : run.operand(delay),
  );
  const moveTo = (state: Code, delay: Code | undefined) =>
    delay === undefined ? [cancel, cell.assign(state)] : start(state, delay);
  return scope.locals.borrow('i32', (wanted) => {
    const move =
      onDelay !== undefined && offDelay !== undefined
        ? start(wanted.get, select(wanted.get, onDelay, offDelay))
        : when(wanted.get, moveTo(wanted.get, onDelay), moveTo(wanted.get, offDelay));
    return when(i32.eq(wanted.tee(emitValue(run, relay.value)), cell.truth), cancel, move);
  });
}

/** An `UPDATE` assigns once in each `T`, until its value changes by no more than its tolerance. */
function emitUpdate(run: Run, update: Update): Code {
  const { scope } = run;
  const cell = run.cell(update.cell);
  const [active, allowed] = [run.state('i32', update.active), run.state('i32', update.allowed)];
  return scope.locals.borrow('f64', (before) =>
    when(i32.and(active.get, i32.ge(scope.now, allowed.get)), [
      before.set(cell.truth),
      run.stayActive,
      cell.assign(run.finite(emitValue(run, update.value))),
      allowed.set(i32.add(scope.now, run.period('cycles'))),
      when(f64.le(f64.abs(f64.sub(cell.truth, before.get)), emitValue(run, update.tolerance)), active.set(i32.of(0))),
    ]),
  );
}

/** `labels` has the block that each label ends. The caller makes those blocks. */
export function emitStep(run: Run, step: Step, labels?: ReadonlyMap<number, Label>): Code {
  const { scope } = run;
  const { runtime } = scope.target;
  switch (step.kind) {
    case 'assign': {
      const value = emitValue(run, step.value);
      return run.cell(step.cell).assign(step.trap ? run.finite(value, TRAP[step.trap]) : value);
    }
    case 'store':
      return scope.locals.borrow('f64', (value) =>
        scope.locals.borrow('i32', (address) => [
          value.set(step.surelyFinite ? emitValue(run, step.value) : run.finite(emitValue(run, step.value))),
          address.set(emitAddress(run, step.target)),
          when(f64.ne(f64.at(address.get).get, value.get), [f64.at(address.get).set(value.get), run.stayActive]),
        ]),
      );
    case 'relay':
      return emitRelay(run, step);
    case 'update':
      return emitUpdate(run, step);
    case 'propagate': {
      const value = emitValue(run, step.value);
      return runtime.feedLine(run.operand(step.line), step.discrete ? f64.fromSigned(value) : run.finite(value));
    }
    case 'sort':
      return setBits(
        run.active,
        runtime.host.sort(run.operand(step.order), run.operand(step.values), run.operand(step.count)),
      );
    case 'flow':
      return scope.locals.borrow('i32', (result) => [
        when(
          i32.eq(result.tee(runtime.host.flow(run.operand(step.network))), i32.of(FLOW_RESULT.failed)),
          run.trap(TRAP.flow),
        ),
        setBits(run.active, result.get),
      ]);
    case 'stayActive':
      return run.stayActive;
    case 'trap':
      return run.trap(TRAP[step.trap], emitValue(run, step.value));
    case 'sequence':
      return step.steps.map((each) => emitStep(run, each, labels));
    case 'if':
      return when(emitValue(run, step.test), emitStep(run, step.then, labels));
    case 'jump': {
      const label = labels?.get(step.label);
      if (!label) throw new Error('the checker let a jump go backward');
      return branch(label);
    }
    case 'label':
      return [];
  }
}
