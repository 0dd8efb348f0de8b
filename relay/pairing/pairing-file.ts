import { randomBytes, randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../shared/errors.ts';
import { type Pairing, SECRET_BYTES } from '../../shared/link/pairing-code.ts';
import { createFile, readIfPresent, replaceFile } from '../files.ts';
import { inConfigFolder } from './config-folder.ts';
import { LastLinkFile } from './last-link.ts';

const FORMAT = 1;
/** Above the ports that browsers block, and below those that systems give to outgoing connections. */
const PORTS = { from: 20_000, below: 30_000 };

const fields = z.object({
  port: z.int().min(1).max(65_535),
  secret: z
    .hex()
    .length(SECRET_BYTES * 2)
    .toLowerCase(),
  /** A relay made it for itself, and its code has not been shown. */
  unseen: z.boolean().optional(),
});

type StoredPairing = z.infer<typeof fields>;

export const pairingPath = (configDir: string): string => join(configDir, 'pairing.json');

/** Null when there is none yet. A damaged file is an error: replacing it would unpair every browser. */
export async function readPairing(configDir: string): Promise<Pairing | null> {
  const stored = await readStored(configDir);
  return stored && { port: stored.port, secret: stored.secret };
}

async function readStored(configDir: string): Promise<StoredPairing | null> {
  const path = pairingPath(configDir);
  const bytes = await inConfigFolder(configDir, 'read', () => readIfPresent(path));
  if (!bytes) return null;
  try {
    const content: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (z.object({ format: z.int().positive() }).parse(content).format === FORMAT)
      return fields.parse(content);
  } catch {
    throw new ToolError(
      'not_paired',
      `The pairing file ${path} is damaged.`,
      'Run `mailsill pair --reset` and paste the new code into the Mailsill extension.',
    );
  }
  throw new ToolError(
    'version_mismatch',
    `The pairing file ${path} was written by a newer Mailsill.`,
    'Update the mailsill package.',
  );
}

/** For a relay that serves. It makes the file if there is none, and relays that do so at once all get the same pairing. */
export async function ensurePairing(configDir: string): Promise<Pairing> {
  const existing = await readPairing(configDir);
  if (existing) return existing;
  await write(configDir, createFile, { ...(await newPairing()), unseen: true });
  return ensurePairing(configDir);
}

/** For showing the code to the person. The pairing moves to `port` only if no browser can have its code yet. */
export async function revealPairing(configDir: string, port?: number): Promise<Pairing> {
  const stored = await readStored(configDir);
  if (!stored) {
    await write(configDir, createFile, await newPairing(port));
    return revealPairing(configDir, port);
  }
  const { unseen, ...pairing } = stored;
  // The first release shows the code without saying so in the file.
  if (!unseen || new LastLinkFile(configDir, pairing).read()) return pairing;
  const shown = { ...pairing, port: port ?? pairing.port };
  await write(configDir, replaceFile, shown).catch((error: unknown) => {
    // In a read-only folder the code can still be shown.
    if (shown.port !== pairing.port) throw error;
  });
  return shown;
}

/** A new secret, on the same port unless another is given. */
export async function resetPairing(configDir: string, port?: number): Promise<Pairing> {
  const old = await readPairing(configDir).catch(() => null);
  const pairing = await newPairing(port ?? old?.port);
  await write(configDir, replaceFile, pairing);
  return pairing;
}

async function write(
  configDir: string,
  how: (path: string, content: string) => Promise<unknown>,
  pairing: StoredPairing,
): Promise<void> {
  const content = `${JSON.stringify({ format: FORMAT, ...pairing }, null, 2)}\n`;
  await inConfigFolder(configDir, 'write to', () => how(pairingPath(configDir), content));
}

async function newPairing(port?: number): Promise<Pairing> {
  return { port: port ?? (await pickPort()), secret: randomBytes(SECRET_BYTES).toString('hex') };
}

/** A port of its own for each pairing keeps the users of one computer apart. */
async function pickPort(): Promise<number> {
  for (let tries = 0; tries < 100; tries++) {
    const port = randomInt(PORTS.from, PORTS.below);
    const isFree = await new Promise<boolean>((resolve) => {
      const probe = createServer();
      probe.once('error', () => resolve(false));
      probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
    });
    if (isFree) return port;
  }
  throw new Error('No port on 127.0.0.1 could be opened. Does a sandbox forbid this program to listen?');
}
