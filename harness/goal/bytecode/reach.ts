// The control-flow graph of compiled code, which tells what a task could still run.
import type { Address, Code, Instruction } from './instruction.ts';

/**
 * Lists the instructions that could still run from these addresses, nearest first. It includes what they perform and
 * what they start.
 */
export function instructionsAhead(code: Code, from: readonly Address[], follow = successors): Instruction[] {
  const reached = new Set(from);
  // A set's iterator also visits what is added on the way.
  for (const address of reached) for (const next of follow(code, address)) reached.add(next);
  return [...reached].flatMap((address) => code.instructions[address] ?? []);
}

/** Tells whether the instruction is an `ALWAYS`, a `CONFIRM`, or a `VERIFY` that is not a branch. */
export function isCheck(instruction: Instruction): boolean {
  if (instruction.kind === 'ask') return instruction.verb === 'confirm';
  return instruction.kind === 'always' || (instruction.kind === 'decide' && instruction.role !== 'branch');
}

export function successors(code: Code, address: Address): Address[] {
  const instruction = code.instructions[address];
  if (!instruction) return [];
  switch (instruction.kind) {
    case 'return':
    case 'terminate':
    case 'scrub':
      return [];
    case 'goto':
    case 'skip':
      return [instruction.to];
    case 'decide':
    case 'ask':
      return [instruction.ifTrue, instruction.ifFalse];
    case 'perform':
      return [code.routines[instruction.routine]?.entry ?? address, address + 1];
    case 'concurrently':
    case 'onScrub':
    case 'finally':
    case 'meanwhile':
    case 'every':
    case 'whenever':
      return [address + 1, instruction.next];
    case 'command':
    case 'fail':
    case 'reset':
    case 'slip':
    case 'answer':
    case 'operator':
    case 'startCountdown':
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'let':
    case 'print':
    case 'wait':
    case 'always':
    case 'releaseStep':
    case 'releaseProgram':
    case 'releaseAll':
      return [address + 1];
  }
}
