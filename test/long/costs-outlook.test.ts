import { testCosts } from '../app/costs.ts';

testCosts('outlook', 2000, 200_000);
