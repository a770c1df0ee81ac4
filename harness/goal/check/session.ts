// Holds the diagnostics and the caches of one call of the checker.
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import { fileTooLarge, unreadable } from '../../core/diagnostics/project.ts';
import {
  badCell,
  badSpreadsheet,
  badTable,
  notText,
  statementTooLong,
  syntaxError,
} from '../../core/diagnostics/syntax.ts';
import { MAX_ERRORS_PER_FILE } from '../../core/limits.ts';
import { nearest } from '../../core/nearest.ts';
import { unitOf, type Unit } from '../../core/units/unit.ts';
import type { GoalFile, Program } from '../syntax/tree.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { CallGraph } from './calls.ts';
import type { ProgramSources } from './sources.ts';
import type { Unitless } from './values/unitless-number.ts';

/** The errors that leave some of a plant's declarations unread. */
const PARTLY_UNREAD = new Set(
  [syntaxError, notText, badTable, badCell, badSpreadsheet, statementTooLong, fileTooLarge, unreadable].map(
    ({ code }) => code,
  ),
);

/** A plant, as one check sees it. */
export interface PlantView {
  /** Undefined if it is not known which plant is meant. Then nothing is said about any variable. */
  readonly names: PlantNames | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Tells whether a name may be missing because of an error in the plant, which has been reported already. */
  readonly mayHaveLost: (name: string) => boolean;
  /** The variables with no unit that have been used, by name. */
  readonly unitless: Map<string, Unitless>;
}

export const UNKNOWN_PLANT: PlantView = {
  names: undefined,
  diagnostics: [],
  mayHaveLost: () => true,
  unitless: new Map(),
};

/** In a project with no model, every variable is surely unknown. */
export const NO_PLANT: PlantView = { ...UNKNOWN_PLANT, mayHaveLost: () => false };

/** What one call of the checker has found and remembers. */
export class CheckSession {
  readonly sources: ProgramSources;
  readonly calls: CallGraph;
  /** The programs whose statements have been checked at least once. */
  readonly visited = new Set<Program>();
  /** The number of variables and locals with no unit so far. It supplies their ids. */
  unitlessCount = 0;
  private readonly found = new Map<string, Diagnostic>();
  private readonly filesReported = new Set<GoalFile>();
  private readonly plants = new Map<string, PlantView>();
  private readonly units = new Map<string, Unit>();
  private readonly searches = new Map<string, number>();

  constructor(sources: ProgramSources) {
    this.sources = sources;
    this.calls = new CallGraph(sources);
  }

  report(diagnostic: Diagnostic): void {
    const { file, line, column, message } = diagnostic;
    const key = `${file}:${line}:${column}:${message}`;
    if (!this.found.has(key)) this.found.set(key, diagnostic);
  }

  reportAll(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.report(diagnostic);
  }

  reportSyntax(file: GoalFile): void {
    if (!this.filesReported.has(file)) this.reportAll(file.diagnostics);
    this.filesReported.add(file);
  }

  diagnostics(): Diagnostic[] {
    return [...this.found.values()].sort(byPlace);
  }

  plant(name: string): PlantView {
    const known = this.plants.get(name);
    if (known) return known;
    const { names, diagnostics } = this.sources.plant(name);
    const unread = diagnostics.some(({ code }) => PARTLY_UNREAD.has(code));
    const copiesInDoubt = hasErrors(diagnostics);
    const mayHaveLost = (variable: string) => unread || (copiesInDoubt && variable.includes(':'));
    const view = { names, diagnostics, mayHaveLost, unitless: new Map<string, Unitless>() };
    this.plants.set(name, view);
    return view;
  }

  unit(text: string): Unit {
    const unit = this.units.get(text) ?? unitOf(text);
    this.units.set(text, unit);
    return unit;
  }

  /**
   * Suggests a name. A search reads every candidate, so a file gets no more searches than it can have errors listed.
   */
  suggest(file: string, name: string, candidates: () => Iterable<string>): string | undefined {
    const searches = this.searches.get(file) ?? 0;
    this.searches.set(file, searches + 1);
    return searches < MAX_ERRORS_PER_FILE ? nearest(name, candidates()) : undefined;
  }
}

function byPlace(a: Diagnostic, b: Diagnostic): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
