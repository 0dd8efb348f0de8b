import './load-tsx.js';

await import('./main.ts');
