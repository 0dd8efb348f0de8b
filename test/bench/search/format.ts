export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)] ?? NaN;
export const median = (values: number[]) => quantile(values, 0.5);

export const whole = (value: number) => Math.round(value).toLocaleString('en');
export const round = (value: number) => (value < 100 ? value.toFixed(1) : whole(value));
export const ms = (value: number) => `${round(value)} ms`;
export const times = (value: number) => `${value.toFixed(2)}×`;

export function table([head = [], ...rows]: (string | number)[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export const progress = (text: string) => console.error(`${new Date().toLocaleTimeString('sv')} ${text}`);
