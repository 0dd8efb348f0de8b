import { createInterface } from 'node:readline';
import type { ClientId } from '../setup/client-ids.ts';
import type { AgentProgram } from '../setup/clients.ts';

export interface ClientChoice {
  client?: ClientId[];
  yes?: boolean;
  dryRun?: boolean;
}

/** The programs that the flags name, or else those that are present and that the person agrees to. */
export async function chooseClients(
  clients: AgentProgram[],
  { client: named, yes, dryRun }: ClientChoice,
  questionFor: (name: string) => string,
): Promise<AgentProgram[]> {
  if (named) return clients.filter(({ id }) => named.includes(id));
  const found = clients.filter(({ present }) => present);
  if (yes || dryRun) return found;

  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answers: AsyncIterator<string> = terminal[Symbol.asyncIterator]();
  async function agrees(question: string): Promise<boolean> {
    terminal.setPrompt(`${question} [Y/n] `);
    terminal.prompt();
    const answer = await answers.next();
    if (answer.done)
      throw new Error('\nNo answer was given, so nothing was changed. Scripts use --yes or --client.');
    const word = answer.value.trim().toLowerCase();
    return ['', 'y', 'yes'].includes(word) || (!['n', 'no'].includes(word) && agrees(question));
  }
  try {
    const chosen: AgentProgram[] = [];
    for (const client of found) if (await agrees(questionFor(client.name))) chosen.push(client);
    return chosen;
  } finally {
    terminal.close();
  }
}
