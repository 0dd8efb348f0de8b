import { testCosts } from './costs.ts';

// Up to 6,000 messages, Gmail's sync looks for a deletion by listing them all. The larger mailbox is past that.
testCosts('gmail', 1200, 8000);
testCosts('outlook', 600, 6000);
