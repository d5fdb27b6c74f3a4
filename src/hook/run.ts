export async function runHook(_args: readonly string[]): Promise<void> {}
