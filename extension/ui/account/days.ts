/** Midnight in the person's own zone, some months back. From the 31st, a shorter month gives its last day. */
export function monthsAgo(months: number, today = new Date()): number {
  const [year, month] = [today.getFullYear(), today.getMonth() - months];
  const lastDay = new Date(year, month + 1, 0).getDate();
  return new Date(year, month, Math.min(today.getDate(), lastDay)).getTime();
}

/** The value of a date field for the local day that holds this time. */
export function toDateField(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Local midnight of a date field's day. A bare date would be read as UTC. */
export function fromDateField(value: string): number {
  return new Date(`${value}T00:00`).getTime();
}
