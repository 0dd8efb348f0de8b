// Each provider has a file of its own, so that the two run side by side.
import { testSeeds } from '../app/model/seeds.ts';

testSeeds('outlook', 1000);
