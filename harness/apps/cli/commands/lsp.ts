// `goal lsp` starts the language server on standard input and output.
import type { Command } from 'commander';
import { createConnection } from 'vscode-languageserver/node';
import { serveEditor } from '../../lsp/server.ts';
import { EXIT, type Context } from '../context.ts';
import { openProject } from '../open.ts';

export function define(command: Command, context: Context): void {
  command
    .option('--stdio', 'talk over standard input and output, as it does in any case')
    .option('--clientProcessId <id>', 'end when that process has')
    .action(() => {
      const root = context.options.project === undefined ? undefined : openProject(context).root;
      // The connection ends the process, with the status that the protocol asks for.
      serveEditor(createConnection(process.stdin, process.stdout), root);
      context.status = EXIT.passed;
    });
}
