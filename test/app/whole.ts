// Follows a result's cursors and offsets to the end, as an agent would, and puts the whole together.
import { expect } from 'vitest';

export type Call = (tool: string, args: object) => Promise<any>;

const LISTS = ['to', 'cc', 'bcc', 'reply_to', 'references', 'folders', 'attachments'];

export async function allRows(call: Call, tool: string, args: object) {
  const rows = [];
  for (let cursor; cursor !== null;) {
    const page = await call(tool, { ...args, cursor });
    rows.push(...page.results);
    cursor = page.next_cursor;
  }
  return rows;
}

export async function allFolders(call: Call) {
  const folders = [];
  for (let list_offset = 0; list_offset !== undefined;) {
    const page = await call('list_folders', { list_offset });
    folders.push(...page.accounts[0].folders);
    list_offset = page.next_list_offset;
  }
  return folders;
}

export async function allLists(call: Call, tool: string, message_id: string) {
  const lists: Record<string, unknown[]> = {};
  const sizes: Record<string, number> = {};
  for (let list_offset = 0; list_offset !== undefined;) {
    const page = await call(tool, { message_id, list_offset });
    for (const name of LISTS.filter((each) => page.message[each])) {
      (lists[name] ??= []).push(...page.message[name]);
      const size =
        page.message[name].length + ((page.message[`${name}_omitted`] ?? page[`${name}_omitted`]) || 0);
      expect(size).toBe((sizes[name] ??= size));
    }
    list_offset = page.next_list_offset;
  }
  return lists;
}

/** The whole body of a message, of which this is the start. */
export async function wholeBody(call: Call, first: any): Promise<string> {
  const ranges = [first.body];
  for (let message = first; typeof message.body_next_offset === 'number';) {
    expect(message).toMatchObject({ body_content_status: 'partial' });
    const { id: message_id, body_next_offset: body_offset, quoted_included: include_quoted } = message;
    ({ message } = await call('read_message', { message_id, body_offset, include_quoted }));
    ranges.push(message.body);
  }
  return ranges.join('');
}

/** For each thread its messages, with whole bodies. In the compact view, each gets what it shares with the one before. */
export async function allThreads(call: Call, tool: string, ids: string[]) {
  const threads = new Map<string, unknown[]>();
  for (let left = ids; left.length > 0; left = left.filter((id) => !threads.has(id))) {
    const entries = (await call(tool, { message_ids: left })).threads;
    expect(entries[0].error).toBeUndefined();
    for (const { requested_id, thread, error } of entries) {
      if (error) expect(error.code).toBe('too_large');
      else threads.set(requested_id, await wholeThread(call, tool, thread));
    }
  }
  return ids.map((id) => threads.get(id));
}

async function wholeThread(call: Call, tool: string, thread: any): Promise<unknown[]> {
  const { thread_id, thread_omissions, messages, people = {} } = thread;
  const older = thread_omissions.includes('older_messages')
    ? await wholeThread(
        call,
        tool,
        (await call(tool, { thread_id, before_message_id: messages[0].id })).threads[0].thread,
      )
    : [];
  expect(older.length + messages.length + thread.omitted_message_count).toBe(
    thread.message_count + older.length,
  );
  const whole = [];
  let to: any;
  for (const message of messages) {
    if ('to' in message) to = { first: people[message.to?.[0]] ?? message.to?.[0] };
    const from = people[message.from] ?? message.from;
    const address = (text?: string) => text?.replace(/^.*<|>$/g, '');
    const body = 'body' in message ? await wholeBody(call, message) : undefined;
    whole.push({ id: message.id, from: address(from), to: address(to?.first), body });
  }
  return [...older, ...whole];
}

export async function allAttachments(call: Call, ids: string[], format = 'auto') {
  const texts = new Map<string, string>();
  for (let left = ids; left.length > 0; left = left.filter((id) => !texts.has(id))) {
    const { attachments } = await call('read_attachment', { attachment_ids: left, format });
    expect(attachments[0].error).toBeUndefined();
    for (let entry of attachments.filter(({ error }: any) => !error)) {
      let { text } = entry;
      while (entry.next_offset !== null) {
        expect(entry.content_status).toBe('partial');
        const args = { attachment_ids: [entry.requested_id], offset: entry.next_offset, format };
        [entry] = (await call('read_attachment', args)).attachments;
        text += entry.text;
      }
      texts.set(entry.requested_id, text);
    }
  }
  return ids.map((id) => texts.get(id));
}
