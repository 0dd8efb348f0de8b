import { serveExtractions } from '../../extraction/offscreen.ts';

serveExtractions();
