import { randomBytes, randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../shared/errors.ts';
import { type Pairing, SECRET_BYTES } from '../../shared/link/pairing-code.ts';
import { createFile, readIfPresent, replaceFile } from '../files.ts';

const FORMAT = 1;
/** Above the ports that browsers block, and below those that systems give to outgoing connections. */
const PORTS = { from: 20_000, below: 30_000 };

const fields = z.object({
  port: z.int().min(1).max(65_535),
  secret: z
    .hex()
    .length(SECRET_BYTES * 2)
    .toLowerCase(),
});

export const pairingPath = (configDir: string): string => join(configDir, 'pairing.json');

/** Null when there is none yet. A damaged file is an error: replacing it would unpair every browser. */
export async function readPairing(configDir: string): Promise<Pairing | null> {
  const path = pairingPath(configDir);
  const bytes = await readIfPresent(path);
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

/** Makes the file if there is none. Relays that do so at the same moment all get the same pairing. */
export async function ensurePairing(configDir: string, port?: number): Promise<Pairing> {
  const existing = await readPairing(configDir);
  if (existing) return existing;
  const pairing = await newPairing(port);
  return (await createFile(pairingPath(configDir), serialize(pairing))) ? pairing : ensurePairing(configDir);
}

/** A new secret, on the same port unless another is given. */
export async function resetPairing(configDir: string, port?: number): Promise<Pairing> {
  const old = await readPairing(configDir).catch(() => null);
  const pairing = await newPairing(port ?? old?.port);
  await replaceFile(pairingPath(configDir), serialize(pairing));
  return pairing;
}

const serialize = (pairing: Pairing): string =>
  `${JSON.stringify({ format: FORMAT, ...pairing }, null, 2)}\n`;

async function newPairing(port: number | undefined): Promise<Pairing> {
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
