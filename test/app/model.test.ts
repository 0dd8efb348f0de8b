import { testSeeds } from './model/seeds.ts';

testSeeds('gmail', 12);
testSeeds('outlook', 12);
