import { abridged } from '../../shared/tools/fit/body.ts';
import type { InviteRecord } from '../../shared/tools/invite.ts';
import type { EventTime } from '../mail/model.ts';
import type { ContentRow } from '../store/views.ts';
import { formatTime } from './format.ts';

const LONGEST_TITLE = 200;

const formatEventTime = (time: EventTime | null): string | null =>
  typeof time === 'number' ? formatTime(time) : time;

/** Undefined where there is no invitation, or its event could not be read. */
export function inviteOf({ invite }: ContentRow): InviteRecord | undefined {
  return (
    invite && {
      title: invite.title && abridged(invite.title, LONGEST_TITLE),
      start: formatEventTime(invite.start),
      end: formatEventTime(invite.end),
      kind: invite.kind,
    }
  );
}
