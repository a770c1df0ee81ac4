// Shows a short message that tells the user what was done or refused.
import { SimApiError } from '../../live/protocol.ts';
import { el } from './dom.ts';

const SHOWN_MILLISECONDS = 8000;
let timer: ReturnType<typeof setTimeout> | undefined;

export function notify(text: string, kind: 'done' | 'refused' = 'done'): void {
  const place = document.getElementById('notice')!;
  place.replaceChildren(el('p', { class: kind }, text));
  clearTimeout(timer);
  timer = setTimeout(() => place.replaceChildren(), SHOWN_MILLISECONDS);
}

export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const data = error instanceof SimApiError ? error.data : undefined;
  const first = data?.diagnostics?.find(({ severity }) => severity === 'error');
  return [error.message, data?.hint ?? first?.hint].filter(Boolean).join(' ');
}

/** Gives the call's answer. If the call fails, it tells the user why and gives undefined. */
export async function attempt<Answer>(call: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await call;
  } catch (error) {
    notify(explain(error), 'refused');
    return undefined;
  }
}
