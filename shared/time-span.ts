/** Whether less than `ms` has passed since a time. One that lies ahead is not, since the clock has been set back. */
export const isWithin = (since: number, ms: number, now: number): boolean => since <= now && now < since + ms;
