/** Exchange turns a mail with a scheduling part into a meeting item, whose times are properties of the item. */
import ICAL from 'ical.js';
import type { Attachment, Message } from '../model/types.ts';

export interface Meeting {
  type: string;
  itemClass: string;
  /** In ms. An all-day event runs from midnight to midnight in the mailbox's zone. */
  start?: number;
  end?: number;
  isAllDay: boolean;
  /** Only a request has one. */
  requestType?: 'NewMeetingRequest' | 'FullUpdate';
}

export const ZONE_OFFSET_MS = 5.5 * 3_600_000;

const KINDS: Record<string, [type: string, itemClass: string]> = {
  REQUEST: ['MeetingRequestMessageType', 'IPM.Schedule.Meeting.Request'],
  CANCEL: ['MeetingCancellationMessageType', 'IPM.Schedule.Meeting.Canceled'],
  REPLY: ['MeetingResponseMessageType', 'IPM.Schedule.Meeting.Resp.Pos'],
};

function instantOf(time: ICAL.Time): number {
  return time.isDate
    ? Date.UTC(time.year, time.month - 1, time.day) - ZONE_OFFSET_MS
    : time.toUnixTime() * 1000;
}

function meetingIn({ type, content }: Attachment): Meeting | undefined {
  if (type !== 'text/calendar') return undefined;
  try {
    const calendar = ICAL.Component.fromString(Buffer.from(content).toString().trim());
    const method = String(calendar.getFirstPropertyValue('method')).toUpperCase();
    const [kind, entry] = [KINDS[method], calendar.getFirstSubcomponent('vevent')];
    if (!kind || !entry) return undefined;
    const { startDate, endDate, sequence } = new ICAL.Event(entry);
    return {
      type: kind[0],
      itemClass: kind[1],
      start: instantOf(startDate),
      end: instantOf(endDate),
      isAllDay: startDate.isDate,
      ...(method === 'REQUEST' && { requestType: sequence > 0 ? 'FullUpdate' : 'NewMeetingRequest' }),
    };
  } catch {
    return undefined;
  }
}

export const meetingOf = ({ attachments }: Message): Meeting | undefined =>
  attachments.map(meetingIn).find(Boolean);

/** A scheduling part without a file name has become the item itself, and is no attachment. */
export const isListed = (file: Attachment): boolean => file.name !== '' || !meetingIn(file);
