// npm runs this after `npm ci`, before `npm pack`, and when it installs from a git URL.
import { buildRelay } from './build-relay.ts';

await buildRelay();
