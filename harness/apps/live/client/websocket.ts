// Opens a client's channel over a WebSocket, in a browser or any runtime with a global `WebSocket`.
import { disconnected, type Dial } from './connection.ts';

/** `url` is the console's address, with `http:` or `ws:`. */
export function dialWebSocket(url: string): Dial {
  const address = new URL(url);
  address.protocol = address.protocol.replace('http', 'ws');
  address.hash = '';
  return (onMessage, onClose) =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(address);
      socket.onerror = socket.onclose = () => reject(disconnected());
      socket.onmessage = ({ data }) => onMessage(String(data));
      socket.onopen = () => {
        socket.onclose = onClose;
        resolve({ send: (message) => socket.send(message), close: () => socket.close() });
      };
    });
}
