import { formatPairingCode, type Pairing } from '../../shared/link/pairing-code.ts';
import { resetPairing, revealPairing } from '../pairing/pairing-file.ts';
import type { Options } from './options.ts';
import { print, printJson } from './terminal.ts';

interface PairOptions extends Options {
  port?: number;
  reset?: boolean;
}

export async function pair({ configDir, port, reset, json }: PairOptions): Promise<void> {
  const pairing = await (reset ? resetPairing : revealPairing)(configDir, port);
  if (port !== undefined && port !== pairing.port) {
    throw new Error(
      `The pairing uses port ${pairing.port}. To move it, add --reset, and paste the new code into each browser.`,
    );
  }
  if (json) return printJson({ code: formatPairingCode(pairing), port: pairing.port });
  if (reset) print('The old code and the old tokens no longer work.');
  printCode(pairing);
}

export function printCode(pairing: Pairing): void {
  print(
    'Paste this code into the Mailsill extension, and give it to nobody else:',
    '',
    formatPairingCode(pairing),
    '',
  );
}
