import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Pairing } from '../../shared/link/pairing-code.ts';

/** When a browser was last linked, and how many were. It tells the next hub whom to wait for. */
interface LastLink {
  at: number;
  most: number;
  /** One of them sleeps when no relay runs. */
  sleeps?: boolean;
  /** When two of them last held one account under different settings. */
  disputedAt?: number;
}

const record = z.object({
  pairing: z.string(),
  at: z.number(),
  most: z.number(),
  sleeps: z.boolean().optional(),
  disputedAt: z.number().optional(),
});

/** The file is only a hint for waits and messages, so failing to read or write it is no error. */
export class LastLinkFile {
  private readonly path: string;
  private readonly fingerprint: string;

  constructor(configDir: string, { secret }: Pairing) {
    this.path = join(configDir, 'last-link.json');
    this.fingerprint = createHash('sha256').update(secret).digest('hex').slice(0, 16);
  }

  /** Null if no browser has been linked under this secret. */
  read(): LastLink | null {
    try {
      const { pairing, ...last } = record.parse(JSON.parse(readFileSync(this.path, 'utf8')));
      return pairing === this.fingerprint ? last : null;
    } catch {
      return null;
    }
  }

  /** Returns whether it was written. */
  write(last: LastLink): boolean {
    try {
      writeFileSync(this.path, JSON.stringify({ pairing: this.fingerprint, ...last }), { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }
}
