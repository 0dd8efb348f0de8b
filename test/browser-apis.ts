// What the extension needs of a browser, for the tests that run it in Node.
import 'core-js/actual/array-buffer/transfer.js';
import 'fake-indexeddb/auto';
