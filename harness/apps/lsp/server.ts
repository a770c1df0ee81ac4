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
import { rangeOf, type Mention } from './mention.ts';
import { namesOf } from './names.ts';
import { outlineOf } from './outline.ts';
import { Workspace, type OpenFile } from './workspace.ts';

/** Milliseconds without typing before a check, and between looks at the disk. */
const QUIET = 200;
const DISK_PERIOD = 2000;

/** Answers one editor. With `root`, every file belongs to that project. */
export function serveEditor(connection: Connection, root?: string): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(documents, root);
  const publisher = new Publisher(connection);
  let timer: NodeJS.Timeout | undefined;
  let poll: NodeJS.Timeout | undefined;
  let watches = false;

  /** A fault of ours must not take the editor's other answers with it. */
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
    timer = setTimeout(() => guarded(() => publisher.publish(workspace)), QUIET);
  };
  const lookAtDisk = () => void (guarded(() => workspace.noticeDisk()) && checkSoon());

  const inFile = <Result>({ uri }: TextDocumentIdentifier, answer: (open: OpenFile) => Result) =>
    guarded(() => {
      const open = workspace.find(uri);
      return open ? answer(open) : null;
    });
  const atName = <Result>(
    { textDocument, position }: TextDocumentPositionParams,
    answer: (mention: Mention, open: OpenFile) => Result,
  ) =>
    inFile(textDocument, (open) => {
      const mention = namesOf(open.project).at(open.file, position);
      return mention ? answer(mention, open) : null;
    });
  const places = (request: TextDocumentPositionParams, wanted: (mention: Mention) => boolean) =>
    atName(request, (mention, { project, folder }): Place[] =>
      namesOf(project)
        .namesakes(mention)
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
    // An editor's watcher is quicker, but may miss a folder that moves, a link or a name in capitals.
    poll = setInterval(lookAtDisk, DISK_PERIOD).unref();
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
  connection.onHover((request) => atName(request, (mention, { project }) => describe(project, mention)));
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
