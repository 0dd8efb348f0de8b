import { testBulkChanges } from './bulk-change.ts';

testBulkChanges('gmail', 1300, [150]);
testBulkChanges('outlook', 400, [150]);
