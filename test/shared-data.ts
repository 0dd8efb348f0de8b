import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path among the public recordings and mail that may lie beside the checkout. They are other people's. */
export const sharedData = (path: string) =>
  fileURLToPath(new URL(`../../shared/data/${path}`, import.meta.url));

/** For `describe.skipIf(!hasSharedData)`. */
export const hasSharedData = existsSync(sharedData(''));
