import { testBulkChanges } from '../app/bulk-change.ts';

testBulkChanges('gmail', 8000, [150, 3000]);
testBulkChanges('outlook', 8000, [150, 3000]);
