import '../demo/load-tsx.js';

await import('./main.ts');
