// This is the console's entry point. It signs in with the link's token, and asks for one if there is none or it is
// wrong.
import { Client, type ClientState } from '../live/client/client.ts';
import { dialWebSocket } from '../live/client/websocket.ts';
import { Lobby } from './lobby.ts';
import { el, form, setText, textInput } from './widgets/dom.ts';
import { listenForShortcuts } from './widgets/keyboard.ts';
import { explain } from './widgets/notice.ts';
import { screenPresses } from './widgets/presses.ts';

const WARNINGS: Readonly<Record<ClientState, string>> = {
  connected: '',
  silent: 'The server is not answering, and these values are old.',
  reconnecting: 'The connection is lost, and these values are old. Trying again…',
  closed: '',
};

const page = document.getElementById('page')!;
let client: Client | undefined;

/** The token is removed from the address bar, which a class may be looking at, and is kept for as long as the tab. */
function takeToken(): string | null {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given === null) return sessionStorage.getItem('token');
  history.replaceState(null, '', location.pathname);
  return given;
}

async function signIn(token: string | null): Promise<void> {
  client?.close();
  if (!token) return askForToken('');
  try {
    const credentials = { user: sessionStorage.getItem('user') ?? '', host: 'browser', token };
    client = await Client.connect(dialWebSocket(location.href), credentials, { heartbeat: true });
  } catch (error) {
    return askForToken(explain(error));
  }
  sessionStorage.setItem('token', token);
  const lobby = new Lobby(client, page);
  client.onState((state) => {
    document.body.classList.toggle('lost', WARNINGS[state] !== '');
    setText(document.getElementById('connection')!, WARNINGS[state]);
    if (state !== 'closed') return;
    lobby.close();
    askForToken('The server no longer takes that token. It may have been started again.');
  });
}

function askForToken(problem: string): void {
  const token = textInput('Token', { type: 'password', required: '' });
  page.replaceChildren(
    el(
      'main',
      { class: 'card' },
      el('h1', {}, 'Firing room'),
      problem !== '' && el('p', { class: 'problem', role: 'alert' }, problem),
      el('p', {}, 'Open one of the links that goal serve printed, or paste its token here.'),
      form(
        { class: 'line' },
        () => signIn(token.value.trim().replace(/^.*#token=/, '')),
        token,
        el('button', {}, 'Enter'),
      ),
    ),
  );
  token.focus();
}

listenForShortcuts();
screenPresses();
addEventListener('hashchange', () => void signIn(takeToken()));
await signIn(takeToken());
