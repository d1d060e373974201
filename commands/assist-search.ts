export async function assistSearch(_request: {
  root: string;
  pattern: string;
  reason: 'empty' | 'cut';
  paths: string[];
  deadlineMs: number;
}): Promise<string | undefined> {
  return undefined;
}
