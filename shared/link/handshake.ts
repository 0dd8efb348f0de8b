/**
 * Both ends prove that they know the secret without sending it. The hub speaks first, with a nonce and
 * nothing else, so that a stranger on either end learns no more than random numbers.
 */
import type { LinkChannel } from './channel.ts';
import { FEATURE_LEVEL, HANDSHAKE_MS, LINK_VERSION } from './limits.ts';
import type { Pairing } from './pairing-code.ts';

export type GuestRole = 'browser' | 'relay';

/** What the other end speaks. */
interface Peer {
  version: number;
  features: number;
}

/** `refused`: the other end speaks the protocol but has another secret. `failed`: it does not speak it. */
type HandshakeFailure = 'refused' | 'failed';

const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const newNonce = (): string => toHex(crypto.getRandomValues(new Uint8Array(32)));

/** HMAC-SHA-256 of a purpose, in hex. */
export async function sign(secret: string, purpose: string): Promise<string> {
  const encoder = new TextEncoder();
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', encoder.encode(secret), algorithm, false, ['sign']);
  return toHex(new Uint8Array(await crypto.subtle.sign('HMAC', key, encoder.encode(purpose))));
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string, expected: string): boolean {
  let difference = given.length ^ expected.length;
  for (let i = 0; i < expected.length; i++) difference |= given.charCodeAt(i) ^ expected.charCodeAt(i);
  return difference === 0;
}

function prove(
  pairing: Pairing,
  speaker: GuestRole | 'hub',
  hubNonce: string,
  guestNonce: string,
): Promise<string> {
  return sign(pairing.secret, `mailsill-link ${speaker} ${pairing.port} ${hubNonce} ${guestNonce}`);
}

/** Closes the channel unless the steps succeed in time. */
async function guarded<Success extends object>(
  channel: LinkChannel,
  steps: () => Promise<Success | HandshakeFailure>,
): Promise<Success | HandshakeFailure> {
  const timer = setTimeout(() => channel.close(), HANDSHAKE_MS);
  const outcome = await steps();
  clearTimeout(timer);
  if (typeof outcome === 'string') channel.close();
  return outcome;
}

/** The guest's side. */
export function joinHub(
  channel: LinkChannel,
  pairing: Pairing,
  role: GuestRole,
): Promise<Peer | HandshakeFailure> {
  return guarded(channel, async () => {
    const challenge = await channel.next();
    if (challenge?.type !== 'challenge') return 'failed';
    const nonce = newNonce();
    channel.send({ type: 'hello', role, nonce, proof: await prove(pairing, role, challenge.nonce, nonce) });
    const welcome = await channel.next();
    const expected = await prove(pairing, 'hub', challenge.nonce, nonce);
    if (welcome?.type !== 'welcome' || !isSameSecret(welcome.proof, expected)) return 'refused';
    channel.send({ type: 'version', version: LINK_VERSION, features: FEATURE_LEVEL });
    return { version: welcome.version, features: welcome.features };
  });
}

/** The hub's side. `onProven` runs as soon as the guest's proof holds, before it may send anything large. */
export function admitGuest(
  channel: LinkChannel,
  pairing: Pairing,
  onProven: () => void,
): Promise<(Peer & { role: GuestRole }) | HandshakeFailure> {
  return guarded(channel, async () => {
    const nonce = newNonce();
    channel.send({ type: 'challenge', nonce });
    const hello = await channel.next();
    if (hello?.type !== 'hello') return 'failed';
    if (!isSameSecret(hello.proof, await prove(pairing, hello.role, nonce, hello.nonce))) return 'refused';
    onProven();
    const proof = await prove(pairing, 'hub', nonce, hello.nonce);
    channel.send({ type: 'welcome', proof, version: LINK_VERSION, features: FEATURE_LEVEL });
    const reply = await channel.next();
    if (reply?.type !== 'version') return 'failed';
    return { role: hello.role, version: reply.version, features: reply.features };
  });
}
