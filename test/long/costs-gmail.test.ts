import { testCosts } from '../app/costs.ts';

testCosts('gmail', 2000, 200_000);
