// Sends the editor what `goal check` would report, for every file whose diagnostics have changed.
import { DiagnosticSeverity, type Connection, type Diagnostic as Problem } from 'vscode-languageserver';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { noSources } from '../../core/diagnostics/project.ts';
import { remember } from '../../core/remember.ts';
import { rangeOf } from './occurrence.ts';
import type { Workspace } from './workspace.ts';

export class Publisher {
  readonly #connection: Connection;
  #shown = new Map<string, Problem[]>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  publish(workspace: Workspace): void {
    const found = new Map<string, Problem[]>();
    for (const [folder, project] of workspace.projects())
      for (const diagnostic of project.check().filter(({ code }) => code !== noSources.code))
        remember(found, workspace.uriOf(folder, diagnostic.file), () => []).push(asProblem(diagnostic));

    for (const uri of new Set([...this.#shown.keys(), ...found.keys()])) {
      const diagnostics = found.get(uri) ?? [];
      if (JSON.stringify(diagnostics) === JSON.stringify(this.#shown.get(uri))) continue;
      // This fails only if the editor has gone.
      this.#connection.sendDiagnostics({ uri, diagnostics }).catch(() => undefined);
    }
    this.#shown = found;
  }
}

function asProblem(diagnostic: Diagnostic): Problem {
  const { severity, code, message, hint } = diagnostic;
  return {
    range: rangeOf(diagnostic),
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'goal',
    code,
    message: `${message}\n${hint}`,
  };
}
