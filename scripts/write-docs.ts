import { writeFileSync } from 'node:fs';
import { toolReference } from './tool-reference.ts';

writeFileSync(new URL('../docs/tools.md', import.meta.url), toolReference());
