import type { LinkRequest } from '../../shared/link/messages.ts';
import type { ToolResult } from '../../shared/result.ts';

/** A relay's way to the browsers: the hub in its own process, or a socket to another relay's. */
export interface HubConnection {
  readonly closed: Promise<void>;
  ask(request: LinkRequest, signal: AbortSignal): Promise<ToolResult>;
  /** The agent programs that this relay serves. */
  setAgents(agents: string[]): void;
  close(): void;
}
