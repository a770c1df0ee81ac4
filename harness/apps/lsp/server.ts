// Connects the Language Server Protocol's requests and notifications to the workspace.
import {
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type Connection,
  type Location as Place,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { complete } from './completion.ts';
import { Publisher } from './diagnostics.ts';
import { describe } from './hover.ts';
import { rangeOf, type Occurrence } from './occurrence.ts';
import { namesOf } from './names.ts';
import { outlineOf } from './outline.ts';
import { Workspace, type OpenFile } from './workspace.ts';

/** The project is checked after this long without typing, and the disk is polled at the second interval. */
const DEBOUNCE_MILLISECONDS = 200;
const POLL_MILLISECONDS = 2000;

/** Serves one editor. If `root` is given, every file belongs to that project. */
export function serveEditor(connection: Connection, root?: string): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(documents, root);
  const publisher = new Publisher(connection);
  let timer: NodeJS.Timeout | undefined;
  let poll: NodeJS.Timeout | undefined;
  let watches = false;

  /** An internal error is logged, so that the server goes on answering other requests. */
  const guarded = <Result>(work: () => Result): Result | null => {
    try {
      return work();
    } catch (error) {
      connection.console.error(`The harness itself has failed: ${(error as Error).stack}`);
      return null;
    }
  };
  const checkSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => guarded(() => publisher.publish(workspace)), DEBOUNCE_MILLISECONDS);
  };
  const lookAtDisk = () => void (guarded(() => workspace.noticeDisk()) && checkSoon());

  const inFile = <Result>({ uri }: TextDocumentIdentifier, answer: (open: OpenFile) => Result) =>
    guarded(() => {
      const open = workspace.find(uri);
      return open ? answer(open) : null;
    });
  const atName = <Result>(
    { textDocument, position }: TextDocumentPositionParams,
    answer: (occurrence: Occurrence, open: OpenFile) => Result,
  ) =>
    inFile(textDocument, (open) => {
      const occurrence = namesOf(open.project).at(open.file, position);
      return occurrence ? answer(occurrence, open) : null;
    });
  const places = (request: TextDocumentPositionParams, wanted: (occurrence: Occurrence) => boolean) =>
    atName(request, (occurrence, { project, folder }): Place[] =>
      namesOf(project)
        .referencesTo(occurrence)
        .filter(wanted)
        .map(({ at }) => ({ uri: workspace.uriOf(folder, at.file), range: rangeOf(at) })),
    );

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    watches = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
    workspace.setFolders(workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []));
    return {
      serverInfo: { name: 'goal' },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        completionProvider: { triggerCharacters: ['<', '(', '[', ':', '.'] },
        hoverProvider: true,
        definitionProvider: true,
        referencesProvider: true,
        documentSymbolProvider: true,
      },
    };
  });
  connection.onInitialized(() => {
    // The disk is polled too, because an editor's watcher may miss a folder that moves, a link or a name in capitals.
    poll = setInterval(lookAtDisk, POLL_MILLISECONDS).unref();
    const watchers = [{ globPattern: '**/*.{goal,model,csv,xlsx,json}' }];
    if (watches)
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
    checkSoon();
  });
  connection.onShutdown(() => {
    clearTimeout(timer);
    clearInterval(poll);
  });

  const edited = () => {
    workspace.noticeEdit();
    checkSoon();
  };
  connection.onDidChangeWatchedFiles(lookAtDisk);
  documents.onDidSave(lookAtDisk);
  documents.onDidChangeContent(edited);
  documents.onDidClose(() => {
    lookAtDisk();
    edited();
  });

  connection.onCompletion(({ textDocument, position }) =>
    inFile(textDocument, ({ project, file }) => complete(project, file, position)),
  );
  connection.onHover((request) => atName(request, (occurrence, { project }) => describe(project, occurrence)));
  connection.onDefinition((request) => places(request, ({ declares }) => declares));
  connection.onReferences((request) =>
    places(request, ({ declares }) => request.context.includeDeclaration || !declares),
  );
  connection.onDocumentSymbol(({ textDocument }) =>
    inFile(textDocument, ({ project, file }) => outlineOf(project, file)),
  );

  documents.listen(connection);
  connection.listen();
}
