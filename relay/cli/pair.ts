import { formatPairingCode } from '../../shared/link/pairing-code.ts';
import { ensurePairing, resetPairing } from '../pairing/pairing-file.ts';

export interface PairOptions {
  configDir: string;
  port?: number;
  reset?: boolean;
  json?: boolean;
}

export async function pair({ configDir, port, reset, json }: PairOptions): Promise<void> {
  const pairing = await (reset ? resetPairing : ensurePairing)(configDir, port);
  if (port !== undefined && port !== pairing.port) {
    throw new Error(
      `The pairing uses port ${pairing.port}. To move it, add --reset, and paste the new code into each browser.`,
    );
  }
  const code = formatPairingCode(pairing);
  if (json) return console.log(JSON.stringify({ code, port: pairing.port }));
  if (reset) console.log('The old code and the old tokens no longer work.');
  console.log(`Paste this code into the Mailsill extension, and give it to nobody else:\n\n${code}\n`);
}
